package leftovers

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func approve(t *testing.T, review *Review) *Plan {
	t.Helper()
	plan, err := review.Approve()
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func pending(plan *Plan) []string {
	var names []string
	for _, object := range slices.Concat(plan.Pending()...) {
		names = append(names, object.Name)
	}
	return names
}

func TestReadingAgainOnlyShrinks(t *testing.T) {
	sides := Sides{Old: objects{obj(deploy, uses(config)), obj(config)}}
	stranger, another := obj("Pod/op/stranger", uses(config)), obj("Pod/op/another", uses(config))
	marked := map[string]model.Action{"config": model.Delete}
	for name, c := range map[string]struct {
		before, after upgrade
		choices       map[string]model.Action
		pending       []string
		spared        []string
	}{
		"nothing changed": {pending: []string{"deploy", "config"}},
		"a user arrives":  {after: upgrade{live: objects{stranger}}, pending: []string{"deploy"}, spared: []string{"used by pod/stranger in op, which is kept"}},
		"a user leaves":   {before: upgrade{live: objects{stranger}}, pending: []string{"deploy"}},
		"one comes back":  {before: upgrade{absent: []string{deploy}}, spared: []string{"used by deployment/deploy in op, which is kept"}},
		"one goes":        {after: upgrade{absent: []string{deploy}}, pending: []string{"config"}},
		"one is unread":   {after: upgrade{unread: []string{config}}, pending: []string{"deploy"}, spared: []string{"forbidden"}},
		"one is replaced": {
			after:  upgrade{live: objects{obj(deploy, uses(config), uid("second"))}},
			spared: []string{"it was replaced by another object of the same name", "used by deployment/deploy in op, which is kept"},
		},
		"a mark covers the user that was seen": {
			before: upgrade{live: objects{stranger}}, after: upgrade{live: objects{stranger}}, choices: marked, pending: []string{"deploy", "config"},
		},
		"a mark covers no later user": {
			before: upgrade{live: objects{stranger}}, after: upgrade{live: objects{stranger, another}}, choices: marked,
			pending: []string{"deploy"}, spared: []string{"used by pod/another in op, which is kept"},
		},
		"the pods of a deleted workload linger": {
			before:  upgrade{live: objects{obj("Pod/op/pod", ownedBy(deploy), uses(config))}},
			after:   upgrade{live: objects{obj("Pod/op/pod", ownedBy(deploy), uses(config))}, absent: []string{deploy}},
			pending: []string{"config"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.before.Sides, c.after.Sides = sides, sides
			review := c.before.review(t)
			choose(review, c.choices)
			plan := approve(t, review)
			events, err := plan.Narrow(c.after.cluster())
			if err != nil {
				t.Fatal(err)
			}
			var spared []string
			for _, event := range events {
				if event.Kind == model.Spared {
					spared = append(spared, event.Reason.Detail)
				}
			}
			if diff := cmp.Diff(c.pending, pending(plan)) + cmp.Diff(c.spared, spared); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWhatFailsToGoKeepsWhatItUses(t *testing.T) {
	plan := approve(t, upgrade{Sides: Sides{Old: objects{obj(deploy, uses(config)), obj(config), obj("Secret/op/free")}}}.review(t))
	events := plan.Finish(nil, []model.ObjectID{id(deploy)})
	if got := pending(plan); len(events) != 1 || !slices.Equal(got, []string{"free"}) {
		t.Errorf("pending %v, events %v", got, events)
	}
}

// TestNothingThatSurvivesLosesAnything deletes from random clusters, collects
// their garbage as Kubernetes would, and looks at what is left.
func TestNothingThatSurvivesLosesAnything(t *testing.T) {
	const size = 12
	name := func(i int) string { return fmt.Sprintf("Widget.acme.example/op/w%d", i) }
	deletions := 0
	for start := range uint64(500) {
		random := rand.New(rand.NewPCG(start, 0))
		var u upgrade
		for i := range size {
			object := obj(name(i))
			for range random.IntN(2) {
				uses(name(random.IntN(size)))(&object)
			}
			for range min(i, random.IntN(3)) {
				ownedBy(name(random.IntN(i)))(&object)
			}
			side := []*objects{&u.Old, &u.Old, &u.Old, &u.live, &u.live, &u.New}[random.IntN(6)]
			*side = append(*side, object)
		}
		review, live, gone := u.review(t), u.cluster().Objects, map[string]bool{}
		for _, name := range pending(approve(t, review)) {
			gone[name] = true
			deletions++
		}
		for i := range size { // owners come first
			object := live[id(name(i))]
			if len(object.Owners) > 0 && !slices.ContainsFunc(object.Owners, func(o model.Owner) bool { return !gone[o.Name] }) {
				gone[object.Name] = true
			}
		}
		for _, object := range live {
			verdict, leftover := verdicts(review)[object.Name]
			promised := leftover && verdict != "delete" || slices.ContainsFunc(u.New, func(o model.Object) bool { return o.Name == object.Name })
			if promised && gone[object.Name] {
				t.Fatalf("start %d: %s was collected", start, object.Name)
			}
			if !gone[object.Name] && slices.ContainsFunc(object.Links, func(l model.Link) bool { return gone[l.To.Name] }) {
				t.Fatalf("start %d: %s lost what it uses", start, object.Name)
			}
		}
	}
	if deletions < 500 {
		t.Errorf("only %d deletions were tried", deletions)
	}
}

func TestAMarkedDefinitionIsSparedByANewInstance(t *testing.T) {
	u := upgrade{Sides: Sides{Old: objects{obj(crd + "/widgets")}}}
	with := func(instances int) model.LiveObjects {
		live := u.cluster()
		live.Instances = map[model.ObjectID]int{id(crd + "/widgets"): instances}
		return live
	}
	diff, err := Compare(u.sides())
	if err != nil {
		t.Fatal(err)
	}
	for later, want := range map[int]int{1: 1, 2: 1, 3: 0} {
		review := diff.Review(new(with(2)))
		choose(review, map[string]model.Action{"widgets": model.Delete})
		plan := approve(t, review)
		if _, err := plan.Narrow(with(later)); err != nil || len(pending(plan)) != want {
			t.Errorf("with %d instances: pending %v, error %v", later, pending(plan), err)
		}
	}
}
