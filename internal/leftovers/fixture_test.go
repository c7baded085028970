package leftovers

import (
	"slices"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/model"
)

// id reads "Kind.group/namespace/name" or "Kind.group/name".
func id(text string) model.ObjectID {
	parts := strings.Split(text, "/")
	kind := model.GroupKinds(parts[0])[0]
	return model.ObjectID{Group: kind.Group, Kind: kind.Kind, Namespace: strings.Join(parts[1:len(parts)-1], ""), Name: parts[len(parts)-1]}
}

type option func(*model.Object)

// obj returns an object whose UID is its name, so names must differ.
func obj(text string, options ...option) model.Object {
	object := model.Object{ObjectID: id(text), UID: id(text).Name}
	for _, apply := range options {
		apply(&object)
	}
	return object
}

func uses(text string) option {
	return func(o *model.Object) { o.Links = append(o.Links, model.Link{To: id(text), Field: "spec.ref"}) }
}

func ownedBy(text string) option {
	return func(o *model.Object) {
		o.Owners = append(o.Owners, model.Owner{ObjectID: id(text), UID: id(text).Name, Controller: len(o.Owners) == 0})
	}
}

func label(key, value string) option {
	return func(o *model.Object) { o.Labels = map[string]string{key: value} }
}

func note(key, value string) option {
	return func(o *model.Object) { o.Annotations = map[string]string{key: value} }
}

func uid(value string) option { return func(o *model.Object) { o.UID = value } }

func defines(kind string, namespaced bool) option {
	return func(o *model.Object) { o.Defines, o.DefinesNamespaced = model.GroupKinds(kind)[0], namespaced }
}

type objects = []model.Object

// upgrade is a cluster on which both sides are installed as written, and then live.
type upgrade struct {
	Sides
	live           objects
	absent, unread []string
}

func (u upgrade) sides() Sides {
	u.New = append(slices.Clone(u.New), obj("Service/op/anchor"))
	u.NewSource = "new.yaml"
	return u.Sides
}

func (u upgrade) cluster() model.LiveObjects {
	live := model.LiveObjects{Objects: map[model.ObjectID]model.Object{}, Absent: map[model.ObjectID]bool{}, Unread: map[model.ObjectID]string{}}
	for _, object := range slices.Concat(u.Old, u.Owners, u.Owned, u.Labelled, u.sides().New, u.live) {
		live.Objects[object.ObjectID] = object
	}
	for _, text := range u.absent {
		live.Absent[id(text)] = true
		delete(live.Objects, id(text))
	}
	for _, text := range u.unread {
		live.Unread[id(text)] = "forbidden"
		delete(live.Objects, id(text))
	}
	return live
}

func (u upgrade) review(t testing.TB) *Review {
	t.Helper()
	diff, err := Compare(u.sides())
	if err != nil {
		t.Fatal(err)
	}
	return diff.Review(new(u.cluster()))
}

// verdicts returns "verdict rule rule" by name.
func verdicts(r *Review) map[string]string {
	all := map[string]string{}
	for _, finding := range r.Report().Findings {
		words := []string{string(finding.Verdict)}
		for _, reason := range finding.Reasons {
			if reason.Rule != ruleRemoved {
				words = append(words, string(reason.Rule))
			}
		}
		all[finding.Object.Name] = strings.Join(words, " ")
	}
	return all
}

func rowOf(r *Review, name string) int {
	return slices.IndexFunc(r.Report().Findings, func(f model.Finding) bool { return f.Object.Name == name })
}

func choose(r *Review, byName map[string]model.Action) {
	actions := map[int]model.Action{}
	for name, action := range byName {
		actions[rowOf(r, name)] = action
	}
	r.Choose(actions)
}
