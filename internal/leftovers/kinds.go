package leftovers

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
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

func isStream(id model.ObjectID) bool { return is(id, imageGroup, "ImageStream") }

const imageGroup = "image.openshift.io"

// holdsData reports whether deleting id destroys more than a manifest restores.
func holdsData(id model.ObjectID) bool { return kinds.Of(id).Data != "" }

func compareIDs(a, b model.ObjectID) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.Group, b.Group))
}
