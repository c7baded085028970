package leftovers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// Sides is an upgrade: what was installed before it, and what it installs.
type Sides struct {
	New []model.Object
	// NewSource names the files of New, for refusals.
	NewSource string

	// The old side is the union of these.
	Old      []model.Object // manifests
	Helm     []model.HelmRevision
	Owned    []model.Object // live objects that one of Owners owns
	Labelled []model.Object // live objects that a selector matches
	Owners   []model.Object

	// Scopes says whether each kind that the cluster serves is namespaced.
	Scopes map[model.GroupKind]bool
	// Namespace is for manifests without one. NamespaceFrom says who chose it.
	Namespace, NamespaceFrom string
	// Renamed maps the namespaces in Old and New to those in the cluster.
	Renamed  map[string]string
	Warnings []string
}

// Diff is the objects that are in the old side and not in the new.
type Diff struct {
	sides    Sides
	released []model.Object
	dropped  []*dropped // in the order of deletion
	// deployed names the Helm revision that still has an object.
	deployed map[model.ObjectID]string
	// assumed has the new objects that were given the default namespace.
	assumed  map[model.ObjectID]model.ObjectID
	warnings []string
}

// dropped is one object of a Diff, with the evidence that it was installed.
type dropped struct {
	id        model.ObjectID
	stage     kinds.Stage
	manifests []model.Object
	owned     bool
}

// Compare refuses an empty new side, beside which everything is a leftover.
func Compare(sides Sides) (*Diff, error) {
	d := &Diff{sides: sides, deployed: map[model.ObjectID]string{}}
	namespaces := newNamespacer(sides)
	if err := cmp.Or(namespaces.checkSpelling(sides.New), namespaces.checkSpelling(sides.Old)); err != nil {
		return nil, err
	}
	d.released = namespaces.assign(sides.New, sides.Namespace, sides.Renamed)
	if !slices.ContainsFunc(d.released, func(o model.Object) bool { return o.Name != "" }) {
		return nil, fmt.Errorf("%s names no object: with an empty new side, everything would be a leftover", sides.NewSource)
	}
	d.assumed = assumed(sides.New, d.released)
	old := namespaces.assign(sides.Old, sides.Namespace, sides.Renamed)
	d.warnings = slices.Concat(sides.Warnings, namespaces.warnings(sides))
	for _, release := range sides.Helm {
		old = append(old, namespaces.assign(release.Objects, release.Namespace, nil)...)
		for _, object := range namespaces.assign(release.Deployed, release.Namespace, nil) {
			d.deployed[object.ObjectID] = object.Source
		}
	}
	for _, owner := range sides.Owners {
		old = append(old, namespaces.assign(owner.Manifests, sides.Namespace, nil)...)
		if len(owner.Manifests) > 0 && !owner.Terminating {
			d.warnings = append(d.warnings, owner.String()+" still exists, so its operator may create the deleted objects again")
		}
	}
	for _, object := range slices.Concat(old, d.released) {
		if object.Name == "" {
			d.warnings = append(d.warnings, fmt.Sprintf("%s: skipped a %s that has only generateName %q",
				object.Source, object.Kind, object.GenerateName))
		}
	}
	d.subtract(d.mergeOld(old))
	return d, nil
}

func (d *Diff) mergeOld(manifests []model.Object) map[model.ObjectID]*dropped {
	old := map[model.ObjectID]*dropped{}
	entry := func(id model.ObjectID) *dropped {
		if old[id] == nil {
			old[id] = &dropped{id: id}
		}
		return old[id]
	}
	for _, manifest := range manifests {
		if manifest.Name != "" {
			e := entry(manifest.ObjectID)
			e.manifests = append(e.manifests, manifest)
		}
	}
	for _, object := range d.sides.Owned {
		entry(object.ObjectID).owned = true
	}
	labelled := map[model.ObjectID]bool{}
	for _, object := range d.sides.Labelled {
		labelled[object.ObjectID] = true
	}
	for _, object := range d.sides.Labelled {
		// A pod inherits its labels, and goes or stays with its controller.
		inherited := slices.ContainsFunc(object.Owners, func(o model.Owner) bool {
			return o.Controller && (labelled[o.ObjectID] || old[o.ObjectID] != nil)
		})
		if !inherited {
			entry(object.ObjectID)
		}
	}
	return old
}

func (d *Diff) subtract(old map[model.ObjectID]*dropped) {
	for _, object := range d.released {
		delete(old, object.ObjectID)
	}
	for id, entry := range old {
		entry.stage = kinds.Of(id).Stage
	}
	d.dropped = slices.SortedFunc(maps.Values(old), func(a, b *dropped) int {
		return cmp.Or(cmp.Compare(a.stage, b.stage), compareIDs(a.id, b.id))
	})
}

// Dropped returns the leftovers, to be looked up in the cluster.
func (d *Diff) Dropped() []model.ObjectID {
	return seq.MapSlice(d.dropped, func(entry *dropped) model.ObjectID { return entry.id })
}

// Released returns each named object of the new side once.
func (d *Diff) Released() []model.ObjectID {
	ids := seq.MapSlice(d.released, func(object model.Object) model.ObjectID { return object.ObjectID })
	return seq.Distinct(slices.DeleteFunc(ids, func(id model.ObjectID) bool { return id.Name == "" }))
}
