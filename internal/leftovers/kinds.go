package leftovers

import (
	"cmp"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/model"
)

func is(id model.ObjectID, group, kind string) bool { return id.Group == group && id.Kind == kind }

func isNamespace(id model.ObjectID) bool { return is(id, "", "Namespace") }

func isDefinition(id model.ObjectID) bool {
	return is(id, "apiextensions.k8s.io", "CustomResourceDefinition")
}

func isTemplate(id model.ObjectID) bool { return is(id, "template.openshift.io", "Template") }

func isStream(id model.ObjectID) bool { return is(id, "image.openshift.io", "ImageStream") }

// holdsData reports whether deleting id destroys more than a manifest restores.
func holdsData(id model.ObjectID) bool { return kinds.Of(id).Data != "" }

func compareIDs(a, b model.ObjectID) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.Group, b.Group))
}
