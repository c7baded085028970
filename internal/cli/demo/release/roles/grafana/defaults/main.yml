grafana_image_full: "{{ registry }}/grafana:{{ grafana_version }}"
