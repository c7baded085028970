---
apiVersion: v1
kind: ServiceAccount
metadata: {name: controller, namespace: conveyor}
---
apiVersion: v1
kind: Service
metadata: {name: controller, namespace: conveyor}
spec: {selector: {app: controller}, ports: [{port: 443}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: conveyor}
data: {workers: "4"}
