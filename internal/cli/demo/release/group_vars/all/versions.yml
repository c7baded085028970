release: "2026.1"
prometheus_tag: "3.2.1"
node_exporter_version: "1.9.0"
keystone_version: "27.0.0"
grafana_version: 11.10
