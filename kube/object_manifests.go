package kube

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// ReadObjects reads the manifests of a file, a folder or, for "-", stdin. A
// document that is not an object is an error: it may be one that was mangled.
func ReadObjects(path string, stdin io.Reader) ([]model.Object, error) {
	var objects []model.Object
	err := walkManifests(path, stdin, func(m manifest) error {
		object, err := manifestObject(m)
		objects = append(objects, object)
		return m.wrap(err)
	})
	return objects, err
}

func manifestObject(m manifest) (model.Object, error) {
	body, err := parseFields(m.json)
	if err != nil {
		return model.Object{}, err
	}
	if body["kind"] == nil && m.list.Kind != "List" {
		body["apiVersion"], body["kind"] = m.list.APIVersion, strings.TrimSuffix(m.list.Kind, "List")
	}
	object := body.object(body.kind())
	object.Source = m.file
	switch {
	case object.Group == "kustomize.config.k8s.io":
		err = errors.New("a kustomization must be rendered first: give the output of `oc kustomize`")
	case object.Kind == "" || body.text("apiVersion") == "":
		err = errors.New("it is not a Kubernetes object: it needs an apiVersion and a kind")
	case object.Name == "" && object.GenerateName == "":
		err = fmt.Errorf("this %s has no metadata.name", object.Kind)
	case !isPathSegment(object.Name) || !isPathSegment(object.Namespace):
		err = fmt.Errorf("no object can have the name %q in the namespace %q", object.Name, object.Namespace)
	case strings.Contains(object.Name+object.Namespace, "${") || strings.Contains(object.Name+object.Namespace, "{{"):
		err = fmt.Errorf("%s is still a template: give the manifests as they were applied", object.ObjectID)
	}
	return object, err
}

func isPathSegment(name string) bool {
	return name != "." && name != ".." && !strings.ContainsAny(name, "/%")
}
