package kube

import (
	"cmp"
	"strings"

	"github.com/prune-review/prune-review/model"
)

const (
	rbacGroup       = "rbac.authorization.k8s.io"
	definitionKind  = "CustomResourceDefinition"
	lastAppliedNote = "kubectl.kubernetes.io/last-applied-configuration"
)

// kind returns the kind that apiVersion and kind name.
func (f fields) kind() model.GroupKind {
	group, _, grouped := strings.Cut(f.text("apiVersion"), "/")
	if !grouped {
		group = ""
	}
	return currentKind(group, f.text("kind"))
}

// currentKind gives one name to a kind that is, or was, served in two groups.
func currentKind(group, kind string) model.GroupKind {
	switch kind + "." + group {
	case "Deployment.extensions", "DaemonSet.extensions", "ReplicaSet.extensions":
		group = "apps"
	case "Ingress.extensions", "NetworkPolicy.extensions":
		group = "networking.k8s.io"
	case "PodSecurityPolicy.extensions":
		group = "policy"
	case "Role.authorization.openshift.io", "RoleBinding.authorization.openshift.io",
		"ClusterRole.authorization.openshift.io", "ClusterRoleBinding.authorization.openshift.io",
		"Role.", "RoleBinding.", "ClusterRole.", "ClusterRoleBinding.":
		group = rbacGroup
	case "Project.project.openshift.io", "Project.":
		group, kind = "", "Namespace"
	case "DeploymentConfig.":
		group = "apps.openshift.io"
	case "BuildConfig.", "Build.":
		group = "build.openshift.io"
	case "ImageStream.":
		group = "image.openshift.io"
	case "Route.":
		group = "route.openshift.io"
	case "Template.":
		group = "template.openshift.io"
	case "SecurityContextConstraints.":
		group = "security.openshift.io"
	}
	return model.GroupKind{Group: group, Kind: kind}
}

func objectID(kind model.GroupKind, namespace, name string) model.ObjectID {
	return model.ObjectID{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
}

// object takes the kind from its caller, since the items of a list have none.
func (f fields) object(kind model.GroupKind) model.Object {
	meta := f.at("metadata")
	object := model.Object{
		ObjectID:     objectID(kind, meta.text("namespace"), meta.text("name")),
		GenerateName: meta.text("generateName"),
		UID:          meta.text("uid"), ResourceVersion: meta.text("resourceVersion"),
		Labels: meta.at("labels").texts(), Annotations: meta.at("annotations").texts(),
		Finalizers: listOf[string](meta, "finalizers"),
		Links:      findLinks(kind, f),
	}
	for _, item := range listOf[map[string]any](meta, "ownerReferences") {
		owner := fields(item)
		object.Owners = append(object.Owners, model.Owner{
			ObjectID: objectID(owner.kind(), object.Namespace, owner.text("name")),
			UID:      owner.text("uid"), Controller: owner["controller"] == true,
		})
	}
	switch spec := f.at("spec"); kind {
	case model.GroupKind{Group: "apiextensions.k8s.io", Kind: definitionKind}:
		object.Defines = model.GroupKind{Group: spec.text("group"), Kind: spec.at("names").text("kind")}
		object.DefinesNamespaced = cmp.Or(spec.text("scope"), "Namespaced") == "Namespaced"
	case model.GroupKind{Kind: "Namespace"}:
		object.Finalizers = append(object.Finalizers, listOf[string](spec, "finalizers")...)
	}
	return object
}
