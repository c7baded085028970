# Whoever can start a pod in this namespace can delete any image.
apiVersion: v1
kind: Namespace
metadata:
  name: prune-review
  labels:
    prune-review/state: "true"
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pruner
  namespace: prune-review
---
# OpenShift fills this with the authority that signs for the registry's service.
apiVersion: v1
kind: ConfigMap
metadata:
  name: service-ca
  namespace: prune-review
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
---
# Journals outlive their pods, so that a run can recover one that was killed.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: journals
  namespace: prune-review
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
