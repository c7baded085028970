# For a stock cluster of October 2024. If yours has any other custom kind, the job refuses
# to delete until this file is made again, as docs/scheduling.md says.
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
  - image.openshift.io
  resources:
  - imagestreams
  verbs:
  - update
- apiGroups:
  - image.openshift.io
  resources:
  - imagestreams/layers
  verbs:
  - get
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
  - autoscaling.openshift.io
  resources:
  - clusterautoscalers
  - machineautoscalers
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
  - cloudcredential.openshift.io
  resources:
  - credentialsrequests
  verbs:
  - list
- apiGroups:
  - config.openshift.io
  resources:
  - apiservers
  - authentications
  - builds
  - clusteroperators
  - clusterversions
  - consoles
  - dnses
  - featuregates
  - imagecontentpolicies
  - imagedigestmirrorsets
  - images
  - imagetagmirrorsets
  - infrastructures
  - ingresses
  - networks
  - nodes
  - oauths
  - operatorhubs
  - projects
  - proxies
  - schedulers
  verbs:
  - list
- apiGroups:
  - console.openshift.io
  resources:
  - consoleclidownloads
  - consoleexternalloglinks
  - consolelinks
  - consolenotifications
  - consoleplugins
  - consolequickstarts
  - consolesamples
  - consoleyamlsamples
  verbs:
  - list
- apiGroups:
  - controlplane.operator.openshift.io
  resources:
  - podnetworkconnectivitychecks
  verbs:
  - list
- apiGroups:
  - helm.openshift.io
  resources:
  - helmchartrepositories
  - projecthelmchartrepositories
  verbs:
  - list
- apiGroups:
  - imageregistry.operator.openshift.io
  resources:
  - configs
  - imagepruners
  verbs:
  - list
- apiGroups:
  - infrastructure.cluster.x-k8s.io
  resources:
  - metal3remediations
  - metal3remediationtemplates
  verbs:
  - list
- apiGroups:
  - ingress.operator.openshift.io
  resources:
  - dnsrecords
  verbs:
  - list
- apiGroups:
  - ipam.cluster.x-k8s.io
  resources:
  - ipaddressclaims
  - ipaddresses
  verbs:
  - list
- apiGroups:
  - k8s.cni.cncf.io
  resources:
  - network-attachment-definitions
  verbs:
  - list
- apiGroups:
  - k8s.ovn.org
  resources:
  - adminpolicybasedexternalroutes
  - egressfirewalls
  - egressips
  - egressqoses
  - egressservices
  verbs:
  - list
- apiGroups:
  - machine.openshift.io
  resources:
  - controlplanemachinesets
  - machinehealthchecks
  - machines
  - machinesets
  verbs:
  - list
- apiGroups:
  - machineconfiguration.openshift.io
  resources:
  - containerruntimeconfigs
  - controllerconfigs
  - kubeletconfigs
  - machineconfigpools
  - machineconfigs
  verbs:
  - list
- apiGroups:
  - metal3.io
  resources:
  - baremetalhosts
  - bmceventsubscriptions
  - dataimages
  - firmwareschemas
  - hardwaredata
  - hostfirmwarecomponents
  - hostfirmwaresettings
  - hostupdatepolicies
  - preprovisioningimages
  - provisionings
  verbs:
  - list
- apiGroups:
  - migration.k8s.io
  resources:
  - storagestates
  - storageversionmigrations
  verbs:
  - list
- apiGroups:
  - monitoring.coreos.com
  resources:
  - alertmanagerconfigs
  - alertmanagers
  - podmonitors
  - probes
  - prometheuses
  - prometheusrules
  - servicemonitors
  - thanosrulers
  verbs:
  - list
- apiGroups:
  - monitoring.openshift.io
  resources:
  - alertingrules
  - alertrelabelconfigs
  verbs:
  - list
- apiGroups:
  - network.operator.openshift.io
  resources:
  - egressrouters
  - operatorpkis
  verbs:
  - list
- apiGroups:
  - operator.openshift.io
  resources:
  - authentications
  - cloudcredentials
  - clustercsidrivers
  - configs
  - consoles
  - csisnapshotcontrollers
  - dnses
  - etcds
  - imagecontentsourcepolicies
  - ingresscontrollers
  - insightsoperators
  - kubeapiservers
  - kubecontrollermanagers
  - kubeschedulers
  - kubestorageversionmigrators
  - machineconfigurations
  - networks
  - openshiftapiservers
  - openshiftcontrollermanagers
  - servicecas
  - storages
  verbs:
  - list
- apiGroups:
  - operators.coreos.com
  resources:
  - catalogsources
  - clusterserviceversions
  - installplans
  - olmconfigs
  - operatorconditions
  - operatorgroups
  - operators
  - subscriptions
  verbs:
  - list
- apiGroups:
  - performance.openshift.io
  resources:
  - performanceprofiles
  verbs:
  - list
- apiGroups:
  - policy.networking.k8s.io
  resources:
  - adminnetworkpolicies
  - baselineadminnetworkpolicies
  verbs:
  - list
- apiGroups:
  - samples.operator.openshift.io
  resources:
  - configs
  verbs:
  - list
- apiGroups:
  - security.internal.openshift.io
  resources:
  - rangeallocations
  verbs:
  - list
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotclasses
  - volumesnapshotcontents
  - volumesnapshots
  verbs:
  - list
- apiGroups:
  - template.openshift.io
  resources:
  - templateinstances
  - templates
  verbs:
  - list
- apiGroups:
  - tuned.openshift.io
  resources:
  - profiles
  - tuneds
  verbs:
  - list
- apiGroups:
  - whereabouts.cni.cncf.io
  resources:
  - ippools
  - overlappingrangeipreservations
  verbs:
  - list
- apiGroups:
  - ""
  resourceNames:
  - prune-review
  resources:
  - namespaces
  verbs:
  - get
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: prune-review:prune-review:pruner
  namespace: prune-review
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - update
  - delete
  - create
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - get
  - update
  - delete
  - create
- apiGroups:
  - image.openshift.io
  resources:
  - imagestreams
  verbs:
  - delete
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: prune-review:prune-review:pruner
  namespace: prune-review
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prune-review:prune-review:pruner
subjects:
- kind: ServiceAccount
  name: pruner
  namespace: prune-review
