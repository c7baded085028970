keystone_tag: "{{ keystone_version | default(release) }}"
keystone_image_full: "{{ registry }}/keystone:{{ keystone_tag }}"
keystone_fernet_image_full: "{{ registry }}/keystone-fernet:{{ keystone_tag }}"
keystone_ssh_image_full: "{{ registry }}/keystone-ssh:{{ keystone_tag }}"
