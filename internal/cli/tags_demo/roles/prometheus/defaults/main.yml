prometheus_tag: "{{ release }}"
prometheus_image_full: "{{ image_prefix }}/prometheus:{{ prometheus_tag }}"

node_exporter_tag: "{{ node_exporter_version | default(prometheus_tag) }}"
node_exporter_image_full: "{{ image_prefix }}/node-exporter:{{ node_exporter_tag }}"

mysqld_exporter_tag: "{{ prometheus_tag }}"
mysqld_exporter_image_full: "{{ image_prefix }}/mysqld-exporter:{{ mysqld_exporter_tag }}"
