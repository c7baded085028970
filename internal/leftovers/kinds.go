package leftovers

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// is reports whether id is one of the kinds of group.
func is(id model.ObjectID, group string, kinds ...string) bool {
	return id.Group == group && slices.Contains(kinds, id.Kind)
}

func isNamespace(id model.ObjectID) bool { return is(id, "", "Namespace") }

func isDefinition(id model.ObjectID) bool {
	return is(id, "apiextensions.k8s.io", "CustomResourceDefinition")
}

func isTemplate(id model.ObjectID) bool { return is(id, "template.openshift.io", "Template") }

func isVolume(id model.ObjectID) bool {
	return is(id, "", "PersistentVolumeClaim", "PersistentVolume")
}

// holdsData reports whether deleting id destroys more than a manifest restores.
func holdsData(id model.ObjectID) bool { return isNamespace(id) || isDefinition(id) || isVolume(id) }

// builtInScopes says, for each kind that is known without a cluster, whether it
// is namespaced.
func builtInScopes() map[model.GroupKind]bool {
	scopes := map[model.GroupKind]bool{}
	for kind := range deletionStages() {
		scopes[kind] = true
	}
	for _, kind := range model.GroupKinds(clusterScoped) {
		scopes[kind] = false
	}
	return scopes
}

const clusterScoped = `Namespace Node PersistentVolume
	CustomResourceDefinition.apiextensions.k8s.io APIService.apiregistration.k8s.io
	MutatingWebhookConfiguration.admissionregistration.k8s.io ValidatingWebhookConfiguration.admissionregistration.k8s.io
	MutatingAdmissionPolicy.admissionregistration.k8s.io MutatingAdmissionPolicyBinding.admissionregistration.k8s.io
	ValidatingAdmissionPolicy.admissionregistration.k8s.io ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io
	ClusterRole.rbac.authorization.k8s.io ClusterRoleBinding.rbac.authorization.k8s.io PodSecurityPolicy.policy
	StorageClass.storage.k8s.io CSIDriver.storage.k8s.io CSINode.storage.k8s.io
	VolumeAttachment.storage.k8s.io VolumeAttributesClass.storage.k8s.io
	VolumeSnapshotClass.snapshot.storage.k8s.io VolumeSnapshotContent.snapshot.storage.k8s.io
	PriorityClass.scheduling.k8s.io RuntimeClass.node.k8s.io IngressClass.networking.k8s.io
	GatewayClass.gateway.networking.k8s.io DeviceClass.resource.k8s.io CertificateSigningRequest.certificates.k8s.io
	FlowSchema.flowcontrol.apiserver.k8s.io PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io
	SecurityContextConstraints.security.openshift.io ClusterResourceQuota.quota.openshift.io
	OAuthClient.oauth.openshift.io Group.user.openshift.io User.user.openshift.io Image.image.openshift.io
	ConsolePlugin.console.openshift.io ConsoleLink.console.openshift.io ConsoleCLIDownload.console.openshift.io
	ConsoleQuickStart.console.openshift.io ConsoleYAMLSample.console.openshift.io
	ClusterOperator.config.openshift.io MachineConfig.machineconfiguration.openshift.io`
