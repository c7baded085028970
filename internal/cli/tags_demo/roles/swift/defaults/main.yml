swift_image_full: "{{ image_prefix }}/swift:{{ swift_version | default(release) }}"
