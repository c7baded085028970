grafana_image_full: "{{ image_prefix }}/grafana:{{ grafana_version }}"
