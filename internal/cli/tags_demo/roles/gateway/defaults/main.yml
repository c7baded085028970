gateway_tag: "{{ lookup('env', 'GATEWAY_TAG') }}"
gateway_image_full: "{{ image_prefix }}/gateway:{{ gateway_tag }}"
