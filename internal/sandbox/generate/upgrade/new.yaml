---
apiVersion: apps/v1
kind: Deployment
metadata: {name: controller, namespace: conveyor}
spec:
  selector: {matchLabels: {app: controller}}
  template:
    metadata: {labels: {app: controller}}
    spec:
      serviceAccountName: controller
      containers:
        - {name: main, image: "registry.example/conveyor/controller:2.0", envFrom: [{configMapRef: {name: settings}}]}
