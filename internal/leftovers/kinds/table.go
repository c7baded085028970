package kinds

const (
	podMakers = `Pod PodTemplate ReplicationController Deployment.apps ReplicaSet.apps StatefulSet.apps DaemonSet.apps
		Job.batch CronJob.batch DeploymentConfig.apps.openshift.io BuildConfig.build.openshift.io `
	imageUsers = podMakers + "Build.build.openshift.io ImageStream.image.openshift.io"
	routes     = "Ingress.networking.k8s.io Route.route.openshift.io "
	volumes    = "PersistentVolumeClaim PersistentVolume "
	webhooks   = "MutatingWebhookConfiguration.admissionregistration.k8s.io ValidatingWebhookConfiguration.admissionregistration.k8s.io "
	rbac       = ".rbac.authorization.k8s.io "
	definition = "CustomResourceDefinition.apiextensions.k8s.io "
)

// table has one row for each kind, or for several that are treated alike. A
// kind that is not in it is a custom resource.
var table = []Kind{
	{names: webhooks + `APIService.apiregistration.k8s.io MutatingAdmissionPolicyBinding.admissionregistration.k8s.io
		ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io`, Stage: admission, ClusterScoped: true},

	{names: "TemplateInstance.template.openshift.io", Data: "the objects that it made"},
	{names: "TektonInstallerSet.operator.tekton.dev", ClusterScoped: true, Data: "the objects that it lists"},
	{names: "VolumeSnapshot.snapshot.storage.k8s.io", Data: "the snapshot's data"},
	{names: "VolumeSnapshotContent.snapshot.storage.k8s.io", ClusterScoped: true, Data: "the snapshot's data"},
	{names: "Image.image.openshift.io", ClusterScoped: true, Data: "the record of its layers", Unlisted: true},
	{names: "Event Event.events.k8s.io", Unlisted: true},
	{names: `OAuthAccessToken.oauth.openshift.io OAuthAuthorizeToken.oauth.openshift.io
		UserOAuthAccessToken.oauth.openshift.io`, ClusterScoped: true, Unlisted: true},
	{names: `Node CSINode.storage.k8s.io VolumeAttachment.storage.k8s.io VolumeAttributesClass.storage.k8s.io
		VolumeSnapshotClass.snapshot.storage.k8s.io GatewayClass.gateway.networking.k8s.io DeviceClass.resource.k8s.io
		CertificateSigningRequest.certificates.k8s.io FlowSchema.flowcontrol.apiserver.k8s.io
		PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io ClusterResourceQuota.quota.openshift.io
		OAuthClient.oauth.openshift.io Group.user.openshift.io User.user.openshift.io
		ConsolePlugin.console.openshift.io ConsoleLink.console.openshift.io ConsoleCLIDownload.console.openshift.io
		ConsoleQuickStart.console.openshift.io ConsoleYAMLSample.console.openshift.io
		ClusterOperator.config.openshift.io MachineConfig.machineconfiguration.openshift.io`, ClusterScoped: true},

	{names: "Ingress.networking.k8s.io", aliases: "Ingress.extensions", Stage: routing},
	{names: "Route.route.openshift.io", aliases: "Route", Stage: routing},

	{names: "Service", Stage: services, users: routes + webhooks + definition + `StatefulSet.apps APIService.apiregistration.k8s.io
		HTTPRoute.gateway.networking.k8s.io GRPCRoute.gateway.networking.k8s.io ConsolePlugin.console.openshift.io`},
	{names: "Endpoints EndpointSlice.discovery.k8s.io", Stage: services},

	{names: "Deployment.apps", aliases: "Deployment.extensions", Stage: controllers},
	{names: "DaemonSet.apps", aliases: "DaemonSet.extensions", Stage: controllers},
	{names: "StatefulSet.apps CronJob.batch", Stage: controllers},
	{names: "DeploymentConfig.apps.openshift.io", aliases: "DeploymentConfig", Stage: controllers},
	{names: "BuildConfig.build.openshift.io", aliases: "BuildConfig", Stage: controllers},

	{names: "ReplicaSet.apps", aliases: "ReplicaSet.extensions", Stage: pods},
	{names: "Build.build.openshift.io", aliases: "Build", Stage: pods},
	{names: "ReplicationController Job.batch Pod", Stage: pods},

	{names: "ConfigMap", Stage: settings, users: podMakers},
	{names: "Secret", Stage: settings, users: podMakers + routes + "ServiceAccount"},
	{names: "NetworkPolicy.networking.k8s.io", aliases: "NetworkPolicy.extensions", Stage: settings},
	{names: "Template.template.openshift.io", aliases: "Template", Stage: settings},
	{names: `PodDisruptionBudget.policy HorizontalPodAutoscaler.autoscaling ResourceQuota LimitRange PodTemplate
		ControllerRevision.apps Lease.coordination.k8s.io`, Stage: settings},
	{names: "PriorityClass.scheduling.k8s.io RuntimeClass.node.k8s.io", Stage: settings, ClusterScoped: true, users: podMakers},
	{names: "IngressClass.networking.k8s.io", Stage: settings, ClusterScoped: true, users: "Ingress.networking.k8s.io"},
	{names: `MutatingAdmissionPolicy.admissionregistration.k8s.io ValidatingAdmissionPolicy.admissionregistration.k8s.io`,
		Stage: settings, ClusterScoped: true},

	{names: "RoleBinding" + rbac, aliases: "RoleBinding RoleBinding.authorization.openshift.io", Stage: bindings},
	{names: "ClusterRoleBinding" + rbac, aliases: "ClusterRoleBinding ClusterRoleBinding.authorization.openshift.io", Stage: bindings, ClusterScoped: true},

	{names: "Role" + rbac, aliases: "Role Role.authorization.openshift.io", Stage: roles, users: "RoleBinding" + rbac},
	{names: "ClusterRole" + rbac, aliases: "ClusterRole ClusterRole.authorization.openshift.io", Stage: roles, ClusterScoped: true,
		users: "RoleBinding" + rbac + "ClusterRoleBinding" + rbac},
	{names: "PodSecurityPolicy.policy", aliases: "PodSecurityPolicy.extensions", Stage: roles, ClusterScoped: true},
	{names: "SecurityContextConstraints.security.openshift.io", aliases: "SecurityContextConstraints", Stage: roles, ClusterScoped: true},

	{names: "ServiceAccount", Stage: accounts, users: podMakers},

	{names: "PersistentVolumeClaim", Stage: claims, Data: "the volume's data", users: podMakers},
	{names: "ImageStreamTag.image.openshift.io", aliases: "ImageStreamTag", Stage: claims, Data: "the tag's images",
		users: imageUsers, UsedAnywhere: true, StreamTag: true, Unlisted: true},
	{names: "ImageTag.image.openshift.io", Stage: claims, Data: "the tag's images",
		users: imageUsers, UsedAnywhere: true, StreamTag: true, Unlisted: true},

	{names: "PersistentVolume", Stage: storage, ClusterScoped: true, Data: "the volume's data", users: "PersistentVolumeClaim"},
	{names: "ImageStream.image.openshift.io", aliases: "ImageStream", Stage: storage, Data: "the stream's images",
		users: imageUsers, UsedAnywhere: true},

	{names: "StorageClass.storage.k8s.io", Stage: storageClasses, ClusterScoped: true, users: volumes + "StatefulSet.apps"},
	{names: "CSIDriver.storage.k8s.io", Stage: storageClasses, ClusterScoped: true},

	{names: definition, Stage: definitions, ClusterScoped: true, Data: "its instances"},

	{names: "Namespace", aliases: "Project Project.project.openshift.io", Stage: namespaces, ClusterScoped: true, Data: "everything in it"},
}
