package objects

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/model"
)

const (
	rbacGroup       = "rbac.authorization.k8s.io"
	lastAppliedNote = corev1.LastAppliedConfigAnnotation
)

var definitionKind = model.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// kind returns the kind that apiVersion and kind name.
func (f fields) kind() model.GroupKind {
	group, _, grouped := strings.Cut(f.text("apiVersion"), "/")
	if !grouped {
		group = ""
	}
	return currentKind(group, f.text("kind"))
}

func currentKind(group, kind string) model.GroupKind {
	return kinds.Current(model.GroupKind{Group: group, Kind: kind})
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
		Finalizers:  listOf[string](meta, "finalizers"),
		Links:       findLinks(kind, f),
		Terminating: meta.text("deletionTimestamp") != "",
	}
	for _, item := range listOf[map[string]any](meta, "ownerReferences") {
		owner := fields(item)
		object.Owners = append(object.Owners, model.Owner{
			ObjectID: objectID(owner.kind(), object.Namespace, owner.text("name")),
			UID:      owner.text("uid"), Controller: owner["controller"] == true,
		})
	}
	switch spec := f.at("spec"); kind {
	case definitionKind:
		object.Defines = model.GroupKind{Group: spec.text("group"), Kind: spec.at("names").text("kind")}
		object.DefinesNamespaced = cmp.Or(spec.text("scope"), "Namespaced") == "Namespaced"
	case model.GroupKind{Kind: "Namespace"}:
		object.Finalizers = append(object.Finalizers, listOf[string](spec, "finalizers")...)
	}
	return object
}
