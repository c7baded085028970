swift_image_full: "{{ registry }}/swift:{{ swift_version | default(release) }}"
