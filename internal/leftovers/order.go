package leftovers

import (
	"cmp"

	"github.com/prune-review/prune-review/model"
)

// customStage is the place of every kind that deletionStages does not list.
const customStage = 1

// deletionStages numbers the kinds in the order of their deletion. Users go
// before what they use, so that a user that fails to go can still save it.
func deletionStages() map[model.GroupKind]int {
	stages := map[model.GroupKind]int{}
	for stage, list := range []string{
		// A webhook whose Service is gone can block every later request.
		`MutatingWebhookConfiguration.admissionregistration.k8s.io ValidatingWebhookConfiguration.admissionregistration.k8s.io
		MutatingAdmissionPolicyBinding.admissionregistration.k8s.io ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io
		APIService.apiregistration.k8s.io`,
		// Custom resources go while the controller that clears their finalizers runs.
		customStage: ``,
		`Ingress.networking.k8s.io Route.route.openshift.io`,
		`Service Endpoints EndpointSlice.discovery.k8s.io`,
		`Deployment.apps StatefulSet.apps DaemonSet.apps CronJob.batch DeploymentConfig.apps.openshift.io BuildConfig.build.openshift.io`,
		`ReplicaSet.apps ReplicationController Job.batch Build.build.openshift.io Pod`,
		`PodDisruptionBudget.policy HorizontalPodAutoscaler.autoscaling ResourceQuota LimitRange NetworkPolicy.networking.k8s.io
		ConfigMap Secret PodTemplate ControllerRevision.apps Lease.coordination.k8s.io
		Template.template.openshift.io ImageStream.image.openshift.io
		PriorityClass.scheduling.k8s.io RuntimeClass.node.k8s.io IngressClass.networking.k8s.io
		MutatingAdmissionPolicy.admissionregistration.k8s.io ValidatingAdmissionPolicy.admissionregistration.k8s.io`,
		`RoleBinding.rbac.authorization.k8s.io ClusterRoleBinding.rbac.authorization.k8s.io`,
		`Role.rbac.authorization.k8s.io ClusterRole.rbac.authorization.k8s.io
		PodSecurityPolicy.policy SecurityContextConstraints.security.openshift.io`,
		`ServiceAccount`,
		`PersistentVolumeClaim`,
		`PersistentVolume`,
		`StorageClass.storage.k8s.io CSIDriver.storage.k8s.io`,
		`CustomResourceDefinition.apiextensions.k8s.io`,
		`Namespace`,
	} {
		for _, kind := range model.GroupKinds(list) {
			stages[kind] = stage
		}
	}
	return stages
}

func compareIDs(a, b model.ObjectID) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.Group, b.Group))
}
