keystone_tag: "{{ keystone_version | default(release) }}"
keystone_image_full: "{{ image_prefix }}/keystone:{{ keystone_tag }}"
keystone_fernet_image_full: "{{ image_prefix }}/keystone-fernet:{{ keystone_tag }}"
keystone_ssh_image_full: "{{ image_prefix }}/keystone-ssh:{{ keystone_tag }}"
