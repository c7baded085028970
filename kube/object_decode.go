package kube

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/model"
)

const (
	rbacGroup       = "rbac.authorization.k8s.io"
	definitionKind  = "CustomResourceDefinition"
	lastAppliedNote = "kubectl.kubernetes.io/last-applied-configuration"
)

// fields is an object of any kind, or a mapping inside one. Its numbers keep
// their spelling.
type fields map[string]any

func parseFields(data []byte) (fields, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var object fields
	if err := decoder.Decode(&object); err != nil || object == nil {
		return nil, errors.New("it is not a Kubernetes object")
	}
	return object, nil
}

// at returns the mapping at a path, or nil.
func (f fields) at(path ...string) fields {
	for _, key := range path {
		f, _ = f[key].(map[string]any)
	}
	return f
}

// text returns a scalar as it was written, or "".
func (f fields) text(key string) string {
	switch value := f[key].(type) {
	case string:
		return value
	case json.Number, bool:
		return fmt.Sprint(value)
	}
	return ""
}

func (f fields) texts() map[string]string {
	if len(f) == 0 {
		return nil
	}
	texts := make(map[string]string, len(f))
	for key, value := range f {
		// This annotation repeats the whole object, a Secret's data included.
		if value != nil && key != lastAppliedNote {
			texts[key] = f.text(key)
		}
	}
	return texts
}

func listOf[T any](f fields, key string) []T {
	items, _ := f[key].([]any)
	var list []T
	for _, item := range items {
		if typed, ok := item.(T); ok {
			list = append(list, typed)
		}
	}
	return list
}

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
