package kube

import (
	"strings"

	"github.com/prune-review/prune-review/model"
)

const (
	podMakers = `Pod PodTemplate ReplicationController Deployment.apps ReplicaSet.apps StatefulSet.apps DaemonSet.apps
		Job.batch CronJob.batch DeploymentConfig.apps.openshift.io BuildConfig.build.openshift.io `
	frontDoors = "Ingress.networking.k8s.io Route.route.openshift.io "
	volumes    = "PersistentVolumeClaim PersistentVolume "
)

// userKinds lists, as Kind.group, the kinds whose live objects may use a kind.
func userKinds(kind model.GroupKind) string {
	switch kind.Kind + "." + kind.Group {
	case "ConfigMap.", "ServiceAccount.", "PersistentVolumeClaim.", "PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io":
		return podMakers
	case "Secret.":
		return podMakers + frontDoors + "ServiceAccount"
	case "Service.":
		return frontDoors + `StatefulSet.apps HTTPRoute.gateway.networking.k8s.io GRPCRoute.gateway.networking.k8s.io
			MutatingWebhookConfiguration.admissionregistration.k8s.io ValidatingWebhookConfiguration.admissionregistration.k8s.io
			APIService.apiregistration.k8s.io CustomResourceDefinition.apiextensions.k8s.io ConsolePlugin.console.openshift.io`
	case "Role." + rbacGroup:
		return "RoleBinding." + rbacGroup
	case "ClusterRole." + rbacGroup:
		return "RoleBinding." + rbacGroup + " ClusterRoleBinding." + rbacGroup
	case "PersistentVolume.":
		return "PersistentVolumeClaim"
	case "StorageClass.storage.k8s.io":
		return volumes + "StatefulSet.apps"
	case "IngressClass.networking.k8s.io":
		return "Ingress.networking.k8s.io"
	}
	return ""
}

// dependentKinds lists the kinds that a kind may own and that something else
// may need. Without a list of the likely ones it cannot be judged; the possible
// ones are listed where the user has the right.
func dependentKinds(kind model.GroupKind) (likely, possible string) {
	const settings = "ConfigMap Secret ServiceAccount Service "
	switch {
	case kind.Group == "apps" || kind.Group == "batch":
		return volumes, settings // as a webhook's server owns the certificate that it makes
	case !strings.Contains(kind.Group, ".") || strings.HasSuffix(kind.Group, ".k8s.io") || kind.Group == "route.openshift.io":
		return "", volumes
	}
	return volumes + settings + "Namespace CustomResourceDefinition.apiextensions.k8s.io Role." + rbacGroup + " ClusterRole." + rbacGroup, ""
}
