prometheus_tag: "{{ release }}"
prometheus_image_full: "{{ registry }}/prometheus:{{ prometheus_tag }}"

node_exporter_tag: "{{ node_exporter_version | default(prometheus_tag) }}"
node_exporter_image_full: "{{ registry }}/node-exporter:{{ node_exporter_tag }}"

blackbox_exporter_tag: "{{ prometheus_tag }}"
blackbox_exporter_image_full: "{{ registry }}/blackbox-exporter:{{ blackbox_exporter_tag }}"
