images:
  - image: build.example/release/prometheus:3.2.1
  - image: build.example/release/node-exporter:1.9.0
  - image: build.example/release/blackbox-exporter:0.25.0
  - image: build.example/release/keystone:27.0.0
  - image: build.example/release/keystone-fernet:27.0.0
  - image: build.example/release/keystone-ssh:27.0.0
  - image: build.example/release/grafana:11.10
  - image: build.example/release/mtail:3.0.8
