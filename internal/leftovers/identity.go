package leftovers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/model"
)

// namespacer gives manifests the namespace that they have in the cluster.
type namespacer struct {
	scopes    map[model.GroupKind]bool
	guessed   map[string]bool
	defaulted int
}

// newNamespacer trusts discovery over the input's CRDs, and those over the table.
func newNamespacer(sides Sides) *namespacer {
	scopes := kinds.Scopes()
	learn := func(manifests []model.Object) {
		for _, manifest := range manifests {
			if manifest.Defines.Kind != "" {
				scopes[manifest.Defines] = manifest.DefinesNamespaced
			}
		}
	}
	for _, release := range sides.Helm {
		learn(release.Objects)
	}
	learn(sides.Old)
	learn(sides.New)
	maps.Copy(scopes, sides.Scopes)
	return &namespacer{scopes: scopes, guessed: map[string]bool{}}
}

// assign returns the manifests with their namespaces renamed, filled in or, for
// a cluster-scoped kind, dropped.
func (p *namespacer) assign(manifests []model.Object, fallback string, renamed map[string]string) []model.Object {
	rename := func(namespace string) string { return cmp.Or(renamed[namespace], namespace) }
	assigned := slices.Clone(manifests)
	for i := range assigned {
		object := &assigned[i]
		namespaced, known := p.scopes[object.GroupKind()]
		switch {
		case known && !namespaced:
			object.Namespace = ""
		case object.Namespace != "":
			object.Namespace = rename(object.Namespace)
		default:
			object.Namespace = fallback
			p.defaulted++
			if !known {
				p.guessed[object.Kind+"."+object.Group] = true
			}
		}
		if isNamespace(object.ObjectID) {
			object.Name = rename(object.Name)
		}
		object.Links = slices.Clone(object.Links)
		for j := range object.Links {
			object.Links[j].To.Namespace = rename(object.Links[j].To.Namespace)
		}
	}
	return assigned
}

// checkSpelling refuses a kind that is known only in another letter case.
func (p *namespacer) checkSpelling(manifests []model.Object) error {
	known := map[model.GroupKind]string{}
	for kind := range p.scopes {
		known[model.GroupKind{Group: kind.Group, Kind: strings.ToLower(kind.Kind)}] = kind.Kind
	}
	for _, manifest := range manifests {
		if _, exact := p.scopes[manifest.GroupKind()]; exact {
			continue
		}
		if meant, near := known[model.GroupKind{Group: manifest.Group, Kind: strings.ToLower(manifest.Kind)}]; near {
			return fmt.Errorf("%s: the kind of %s must be spelt %s, not %s", manifest.Source, manifest.Name, meant, manifest.Kind)
		}
	}
	return nil
}

// warnings says what had to be assumed.
func (p *namespacer) warnings(sides Sides) []string {
	var warnings []string
	if p.defaulted > 0 {
		warnings = append(warnings, fmt.Sprintf("manifests without a namespace (%d) are taken to be in %q, from %s",
			p.defaulted, sides.Namespace, sides.NamespaceFrom))
	}
	for _, kind := range slices.Sorted(maps.Keys(p.guessed)) {
		warnings = append(warnings, "the scope of "+kind+" is unknown: it is taken to be namespaced")
	}
	return warnings
}

// assumed indexes the manifests that were given the default namespace, by
// their identity without it. assigned is what assign made of written.
func assumed(written, assigned []model.Object) map[model.ObjectID]model.ObjectID {
	index := map[model.ObjectID]model.ObjectID{}
	for i, object := range assigned {
		if written[i].Namespace == "" && object.Namespace != "" {
			index[withoutNamespace(object.ObjectID)] = object.ObjectID
		}
	}
	return index
}

func withoutNamespace(id model.ObjectID) model.ObjectID {
	id.Namespace = ""
	return id
}

// target returns the object that a link of from names.
func target(from model.ObjectID, link model.Link) model.ObjectID {
	if link.Local {
		link.To.Namespace = from.Namespace
	}
	return link.To
}
