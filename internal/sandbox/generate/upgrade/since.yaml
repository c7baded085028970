# What other people did in the cluster, beside the two releases.
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly-report, namespace: conveyor}
spec:
  schedule: 0 2 * * *
  jobTemplate:
    spec:
      template:
        spec:
          containers: [{name: main, image: "registry.example/reports:7"}]
          volumes: [{name: ca, configMap: {name: ca-bundle}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: auditors, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: conveyor-view}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dashboards
  namespace: conveyor
  annotations: {meta.helm.sh/release-name: grafana, meta.helm.sh/release-namespace: metrics}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: console, namespace: conveyor}
spec: {defaultBackend: {service: {name: portal, port: {number: 80}}}}
---
apiVersion: conveyor.example/v1
kind: Belt
metadata: {name: orders, namespace: shop}
---
apiVersion: conveyor.example/v1
kind: Belt
metadata: {name: invoices, namespace: billing}
