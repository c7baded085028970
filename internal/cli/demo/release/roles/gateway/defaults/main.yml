gateway_tag: "{{ lookup('env', 'GATEWAY_TAG') }}"
gateway_image_full: "{{ registry }}/gateway:{{ gateway_tag }}"
