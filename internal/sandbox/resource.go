package sandbox

import (
	"slices"
	"strings"

	ocappsv1 "github.com/openshift/api/apps/v1"
	buildv1 "github.com/openshift/api/build/v1"
	imagev1 "github.com/openshift/api/image/v1"
	templatev1 "github.com/openshift/api/template/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Scope says whether the objects of a kind live in namespaces.
type Scope string

// The two scopes, as a custom resource definition spells them.
const (
	Namespaced  Scope = "Namespaced"
	ClusterWide Scope = "Cluster"
)

// resource is one served version of a kind.
type resource struct {
	schema.GroupVersionKind
	plural string
	scope  Scope
	custom bool
	verbs  []string
	// empty makes the kind's Go type. A kind without one is served as JSON only.
	empty func() typedObject
}

func newResource(apiVersion, kind string, scope Scope) resource {
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	return resource{GroupVersionKind: gvk, plural: plural.Resource, scope: scope, verbs: verbsOf(allVerbs)}
}

func (r resource) apiVersion() string { return r.GroupVersion().String() }

func (r resource) groupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.Group, Resource: r.plural}
}

func (r resource) sameAddress(other resource) bool {
	return r.plural == other.plural && r.Group == other.Group && r.Version == other.Version
}

func typed[T any, P interface {
	*T
	typedObject
}](apiVersion string, scope Scope) resource {
	r := newResource(apiVersion, goTypeName(P(nil)), scope)
	r.empty = func() typedObject { return P(new(T)) }
	return r
}

func untyped(apiVersion string, scope Scope, kinds string) []resource {
	var all []resource
	for kind := range strings.FieldsSeq(kinds) {
		all = append(all, newResource(apiVersion, kind, scope))
	}
	return all
}

func builtIn() []resource {
	all := []resource{
		typed[imagev1.Image]("image.openshift.io/v1", ClusterWide),
		typed[imagev1.ImageStream]("image.openshift.io/v1", Namespaced),
		typed[imagev1.ImageStreamTag]("image.openshift.io/v1", Namespaced),
		typed[corev1.Pod]("v1", Namespaced),
		typed[corev1.ReplicationController]("v1", Namespaced),
		typed[corev1.PodTemplate]("v1", Namespaced),
		typed[corev1.LimitRange]("v1", Namespaced),
		typed[corev1.ConfigMap]("v1", Namespaced),
		typed[corev1.Secret]("v1", Namespaced),
		typed[corev1.Service]("v1", Namespaced),
		typed[corev1.ServiceAccount]("v1", Namespaced),
		typed[corev1.PersistentVolumeClaim]("v1", Namespaced),
		typed[corev1.Event]("v1", Namespaced),
		typed[corev1.PersistentVolume]("v1", ClusterWide),
		typed[corev1.Namespace]("v1", ClusterWide),
		typed[corev1.Node]("v1", ClusterWide),
		typed[appsv1.Deployment]("apps/v1", Namespaced),
		typed[appsv1.ReplicaSet]("apps/v1", Namespaced),
		typed[appsv1.StatefulSet]("apps/v1", Namespaced),
		typed[appsv1.DaemonSet]("apps/v1", Namespaced),
		typed[appsv1.ControllerRevision]("apps/v1", Namespaced),
		typed[batchv1.Job]("batch/v1", Namespaced),
		typed[batchv1.CronJob]("batch/v1", Namespaced),
		typed[ocappsv1.DeploymentConfig]("apps.openshift.io/v1", Namespaced),
		typed[buildv1.Build]("build.openshift.io/v1", Namespaced),
		typed[buildv1.BuildConfig]("build.openshift.io/v1", Namespaced),
		typed[templatev1.Template]("template.openshift.io/v1", Namespaced),
		typed[templatev1.TemplateInstance]("template.openshift.io/v1", Namespaced),
	}
	all = slices.Concat(all,
		untyped("policy/v1", Namespaced, "PodDisruptionBudget"),
		untyped("autoscaling/v2", Namespaced, "HorizontalPodAutoscaler"),
		untyped("networking.k8s.io/v1", Namespaced, "Ingress NetworkPolicy"),
		untyped("coordination.k8s.io/v1", Namespaced, "Lease"),
		untyped("rbac.authorization.k8s.io/v1", Namespaced, "Role RoleBinding"),
		untyped("rbac.authorization.k8s.io/v1", ClusterWide, "ClusterRole ClusterRoleBinding"),
		untyped("admissionregistration.k8s.io/v1", ClusterWide, "MutatingWebhookConfiguration ValidatingWebhookConfiguration"),
		untyped("apiextensions.k8s.io/v1", ClusterWide, definitionKind),
	)
	for i, r := range all {
		all[i].verbs = stockResources()[slices.IndexFunc(stockResources(), r.sameAddress)].verbs
	}
	return all
}
