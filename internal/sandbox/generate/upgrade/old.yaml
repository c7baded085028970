---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: webhook, namespace: conveyor}
spec: {minAvailable: 1, selector: {matchLabels: {app: webhook}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: conveyor}
webhooks:
  - name: check.conveyor.example
    clientConfig: {service: {name: webhook, namespace: conveyor}}
---
apiVersion: v1
kind: Service
metadata: {name: webhook, namespace: conveyor}
spec: {selector: {app: webhook}, ports: [{port: 443}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: webhook, namespace: conveyor}
spec:
  selector: {matchLabels: {app: webhook}}
  template:
    metadata: {labels: {app: webhook}}
    spec:
      containers: [{name: main, image: "registry.example/conveyor/webhook:1.4"}]
      volumes: [{name: tls, secret: {secretName: webhook-tls}}]
---
apiVersion: v1
kind: Secret
metadata: {name: webhook-tls, namespace: conveyor}
data: {tls.key: bm90IGEgcmVhbCBrZXk=}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate-1-4, namespace: conveyor}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: conveyor-view}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ca-bundle, namespace: conveyor}
---
apiVersion: v1
kind: Secret
metadata:
  name: signing-key
  namespace: conveyor
  annotations: {helm.sh/resource-policy: keep}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: dashboards, namespace: conveyor}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: console, namespace: conveyor}
spec: {defaultBackend: {service: {name: console, port: {number: 80}}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: cache, namespace: conveyor}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: belts.conveyor.example}
spec:
  group: conveyor.example
  scope: Namespaced
  names: {kind: Belt, plural: belts}
  versions: [{name: v1, served: true, storage: true}]
---
apiVersion: metrics.conveyor.example/v1
kind: Meter
metadata: {name: throughput, namespace: conveyor}
---
apiVersion: v1
kind: Namespace
metadata: {name: conveyor}
---
apiVersion: v1
kind: Namespace
metadata: {name: openshift-monitoring}
