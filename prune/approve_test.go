package prune

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

// edited changes the actions of a plan's entries, as in its file. A key is
// "revision" or "image", and a label.
func (f *fixture) edited(plan model.Plan, actions map[string]model.Action) model.Plan {
	revisions, images := slices.Collect(plan.Revisions), slices.Collect(plan.Images)
	for i, revision := range revisions {
		if action, ok := actions["revision "+f.labels[revision.Digest]]; ok {
			revisions[i].Action = action
		}
	}
	for i, image := range images {
		if action, ok := actions["image "+f.labels[image.Digest]]; ok {
			images[i].Action = action
		}
	}
	plan.Revisions, plan.Images = slices.Values(revisions), slices.Values(images)
	return plan
}

func TestAMarkInThePlanFreesWhatAMarkOnTheScreenDoes(t *testing.T) {
	platforms := func(f *fixture) { f.image("shop/api", "P", oneDay); f.image("shop/api", "Q", oneDay) }
	for name, c := range map[string]struct {
		build       func(*fixture)
		entry, want string
	}{
		"a revision":     {func(f *fixture) { f.push("shop/api:v1", "M", oneDay) }, "revision M", "A B M | A B M"},
		"a young image":  {func(f *fixture) { f.push("shop/api:v1", "M", time.Minute) }, "revision M", "A B M | A B"},
		"a listed image": {func(f *fixture) { f.index("shop/api", "M", oneDay, "E"); f.tag("shop/api:v1", "M", oneDay) }, "revision M", "A B M | A B M"},
		"an index": {
			func(f *fixture) {
				platforms(f)
				f.index("shop/api", "M", oneDay, "P", "Q")
				f.tag("shop/api:v1", "M", oneDay)
			}, "revision M", "A B M | A B M P Q",
		},
		"an untagged index": {func(f *fixture) { platforms(f); f.index("shop/api", "M", time.Minute, "P", "Q") }, "image M", "A B | A B M P Q"},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			c.build(f)
			r := f.review()
			approval := Approve(f.edited(r.Plan(), map[string]model.Action{c.entry: model.Delete}))
			r.Toggle(f.entry(t, r, "M"))
			f.expect(t, r, c.want)
			f.expect(t, approval.Narrow(f.snapshot(), f.policy), c.want)
		})
	}
}

func TestAMarkInThePlanFreesNoMore(t *testing.T) {
	for name, c := range map[string]struct {
		actions map[string]model.Action
		after   func(*fixture)
		want    string
	}{
		"an image that is kept by hand": {map[string]model.Action{"image A": model.Keep}, func(*fixture) {}, "A B | B"},
		"a platform that is kept by hand": {
			map[string]model.Action{"revision I": model.Delete, "image B": model.Keep}, func(f *fixture) { f.Images[5].Children = []model.Child{{Digest: digestOf("B")}} }, "A B I | A I",
		},
		"an image that was made anew": {
			map[string]model.Action{"revision C": model.Delete}, func(f *fixture) { f.Images[2].Created, f.Taken = today.Add(time.Second), today.Add(oneDay) }, "A B C | A B",
		},
		"an image that has a new user": {map[string]model.Action{"revision C": model.Delete}, func(f *fixture) { f.use(pinTo("shop/api", "C")) }, "A B | A B"},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			f.index("shop/api", "I", oneDay)
			f.tag("shop/api:v1", "I", oneDay)
			approval := Approve(f.edited(f.review().Plan(), c.actions))
			c.after(f)
			f.expect(t, approval.Narrow(f.snapshot(), f.policy), c.want)
		})
	}
}

func TestAnImageThatThePlanLeavesOutStays(t *testing.T) {
	f := five()
	r := f.review()
	r.Toggle(f.entry(t, r, "C"))
	plan := r.Plan()
	plan.Images = nil
	f.expect(t, Approve(plan).Narrow(f.snapshot(), f.policy), "A B C |")
}

func TestAKeepOnTheScreenCanBeTakenBackInThePlan(t *testing.T) {
	f := five()
	r := f.review()
	r.Toggle(f.entry(t, r, "A"))
	plan := f.edited(r.Plan(), map[string]model.Action{"revision A": model.Delete})
	f.expect(t, Approve(plan).Narrow(f.snapshot(), f.policy), "A B | A B")
}

func TestShortfall(t *testing.T) {
	for name, c := range map[string]struct {
		actions        map[string]model.Action
		after          func(*fixture)
		causes, spared []string
	}{
		"no change": {after: func(*fixture) {}},
		"a push":    {after: func(f *fixture) { f.push("blog/web:latest", "N", 0) }},
		"a push that shares a layer": {
			after:  func(f *fixture) { f.push("blog/web:latest", "N", 0, "base", "A") },
			causes: []string{"newer images share 1 of its blobs"},
			spared: []string{"blog/web:latest has come to share it since the review"},
		},
		"a user": {after: func(f *fixture) { f.use(pinTo("shop/api", "A")) }, causes: []string{"1 of its images must be kept"}, spared: []string{""}},
		"another run": {
			after: func(f *fixture) {
				f.Images, f.Streams[0].Tags[0].Revisions = f.Images[1:], f.Streams[0].Tags[0].Revisions[:4]
			},
			causes: []string{"1 of its images went before this run"},
		},
		"an edit": {
			actions: map[string]model.Action{"revision A": model.Keep, "image A": model.Keep}, after: func(*fixture) {},
			causes: []string{"2 of its entries changed to keep in the file"},
		},
		"--untag-only":           {after: func(f *fixture) { f.policy.UntagOnly = true }, causes: []string{"--untag-only leaves all content"}},
		"--prune-registry=false": {after: func(f *fixture) { f.policy.KeepBlobs = true }, causes: []string{"--prune-registry=false leaves all blobs"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			approval := Approve(f.edited(f.review().Plan(), c.actions))
			c.after(f)
			r := approval.Narrow(f.snapshot(), f.policy)
			signedOff, causes := r.Shortfall()
			if diff := cmp.Diff(c.causes, causes); diff != "" || len(causes) > 0 && signedOff != 2*layerSize {
				t.Errorf("signed off %d, causes: %s", signedOff, diff)
			}
			var spared []string
			for _, event := range r.Spared() {
				spared = append(spared, event.Reason.Detail)
			}
			if diff := cmp.Diff(c.spared, spared); diff != "" {
				t.Errorf("spared: %s", diff)
			}
		})
	}
}
