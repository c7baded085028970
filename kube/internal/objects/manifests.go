package objects

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/prune-review/prune-review/kube/internal/manifest"
	"github.com/prune-review/prune-review/model"
)

// ReadObjects is kube.ReadObjects.
func ReadObjects(path string, stdin io.Reader) ([]model.Object, error) {
	var objects []model.Object
	err := manifest.Walk(path, stdin, func(m manifest.Document) error {
		object, err := manifestObject(m)
		objects = append(objects, object)
		return err
	})
	return objects, err
}

func manifestObject(m manifest.Document) (model.Object, error) {
	body, err := parseFields(m.JSON)
	if err != nil {
		return model.Object{}, err
	}
	if body["kind"] == nil && m.List.Kind != "List" {
		body["apiVersion"], body["kind"] = m.List.APIVersion, strings.TrimSuffix(m.List.Kind, "List")
	}
	object := body.object(body.kind())
	object.Source = m.File
	return object, checkIdentity(object, body.text("apiVersion"))
}

var (
	apiVersionForm = regexp.MustCompile(`^([a-z0-9]([a-z0-9.-]*[a-z0-9])?/[a-z][a-z0-9-]*|v1)$`)
	kindForm       = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)
)

// checkIdentity refuses what no server would have accepted. In the new side,
// such a slip would make a leftover of the object that was meant.
func checkIdentity(object model.Object, apiVersion string) error {
	switch names := object.Name + object.Namespace; {
	case object.Group == "kustomize.config.k8s.io":
		return errors.New("a kustomization must be rendered first: give the output of `oc kustomize`")
	case object.Kind == "" || apiVersion == "":
		return errors.New("it is not a Kubernetes object: it needs an apiVersion and a kind")
	case !apiVersionForm.MatchString(apiVersion):
		return fmt.Errorf("%q is not a valid apiVersion", apiVersion)
	case !kindForm.MatchString(object.Kind):
		return fmt.Errorf("%q is not a valid kind", object.Kind)
	case object.Name == "" && object.GenerateName == "":
		return fmt.Errorf("this %s has no metadata.name", object.Kind)
	case strings.Contains(names, "${") || strings.Contains(names, "{{"):
		return fmt.Errorf("%s is still a template: give the manifests as they were applied", object.ObjectID)
	case object.Namespace != "" && len(validation.IsDNS1123Label(object.Namespace)) > 0:
		return fmt.Errorf("%q is not a valid namespace: it may have only lower-case letters, digits and inner dashes", object.Namespace)
	case object.Name != "" && !isValidName(object.ObjectID):
		return fmt.Errorf("%q is not a valid name for a %s", object.Name, object.Kind)
	}
	return nil
}

func isValidName(id model.ObjectID) bool {
	switch id.Group {
	case "", "apps", "batch", "admissionregistration.k8s.io", "apiextensions.k8s.io":
		return len(validation.IsDNS1123Subdomain(id.Name)) == 0
	}
	// Roles, users and images have freer names.
	return id.Name == strings.TrimSpace(id.Name) && id.Name != "." && id.Name != ".." && !strings.ContainsAny(id.Name, "/%")
}
