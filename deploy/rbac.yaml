# A placeholder. It lacks a real cluster's custom kinds, so the job refuses to delete
# until this file is made again, as docs/scheduling.md says.
# Made by `prune-review rbac`. Make it again when the cluster gains a kind.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: prune-review:prune-review:pruner
rules:
- apiGroups:
  - image.openshift.io
  resources:
  - images
  verbs:
  - get
  - list
  - watch
  - delete
- apiGroups:
  - image.openshift.io
  resources:
  - imagestreams
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - image.openshift.io
  resources:
  - imagestreams/status
  verbs:
  - update
- apiGroups:
  - imageregistry.operator.openshift.io
  resourceNames:
  - cluster
  resources:
  - configs
  verbs:
  - get
- apiGroups:
  - ""
  resourceNames:
  - k8s-image-puller
  resources:
  - configmaps
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - limitranges
  - nodes
  - pods
  - podtemplates
  - replicationcontrollers
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - controllerrevisions
  - daemonsets
  - deployments
  - replicasets
  - statefulsets
  verbs:
  - list
- apiGroups:
  - apps.openshift.io
  resources:
  - deploymentconfigs
  verbs:
  - list
- apiGroups:
  - batch
  resources:
  - cronjobs
  - jobs
  verbs:
  - list
- apiGroups:
  - build.openshift.io
  resources:
  - buildconfigs
  - builds
  verbs:
  - list
- apiGroups:
  - imageregistry.operator.openshift.io
  resources:
  - imagepruners
  verbs:
  - list
- apiGroups:
  - template.openshift.io
  resources:
  - templateinstances
  - templates
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: prune-review:prune-review:pruner
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: prune-review:prune-review:pruner
subjects:
- kind: ServiceAccount
  name: pruner
  namespace: prune-review
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: prune-review:prune-review:pruner
  namespace: openshift-image-registry
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - prune-review
  resources:
  - leases
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: prune-review:prune-review:pruner
  namespace: openshift-image-registry
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prune-review:prune-review:pruner
subjects:
- kind: ServiceAccount
  name: pruner
  namespace: prune-review
