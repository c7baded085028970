package prune

import (
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

func (f *fixture) removed(removals ...model.Removal) string {
	var digests []model.Digest
	for _, removal := range removals {
		for _, revision := range removal.RemovedRevisions(today) {
			digests = append(digests, revision.Digest)
		}
	}
	return f.names(digests)
}

func TestAnEditTakesOnlyWhatIsStillApproved(t *testing.T) {
	nothing := func(*fixture) {}
	for name, c := range map[string]struct {
		beforeNarrowing, beforeEditing func(*fixture)
		want                           string
	}{
		"no change":               {nothing, nothing, "A B"},
		"a new user":              {func(f *fixture) { f.use(pinTo("shop/api", "A")) }, nothing, "B"},
		"it became the newest":    {nothing, func(f *fixture) { t := &f.Streams[0].Tags[0]; t.Revisions = t.Revisions[3:] }, "A"},
		"its tag was gone":        {func(f *fixture) { f.Streams[0].Tags = nil }, func(f *fixture) { f.Streams = five().Streams }, ""},
		"its stream was gone too": {func(f *fixture) { f.Streams = nil }, func(f *fixture) { f.Streams = five().Streams }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			approval := Approve(f.review().Plan())
			c.beforeNarrowing(f)
			r := approval.Narrow(f.snapshot(), f.policy)
			c.beforeEditing(f)
			if got := f.removed(r.Edit(f.Streams[0])); got != c.want {
				t.Errorf("it takes %q, want %q", got, c.want)
			}
		})
	}
}

func TestAKeptTwinOfAnApprovedRevisionStays(t *testing.T) {
	f := newFixture()
	f.history("shop/api:latest", "A B")
	f.tag("shop/api:latest", "A", 3*oneDay)
	f.history("shop/api:latest", "C D")
	r := Approve(f.review().Plan()).Narrow(f.snapshot(), f.policy)
	f.expect(t, r, "A B | B")
	if removed := r.Edit(f.Streams[0]).Tags[0].Removed; !slices.Equal(removed, []int{3, 4}) {
		t.Errorf("it takes the positions %v", removed)
	}
}

func TestOnlyTheNewestRevisionDecidesOnTheSpec(t *testing.T) {
	f := newFixture()
	f.policy.KeepTagRevisions = 0
	f.history("shop/api:v1", "A B")
	f.tagNamed("shop/api:v1").Spec = &model.SpecTag{Kind: model.FromStreamImage}
	f.mention(pinTo("shop/api", "A"))
	r := f.review()
	r.Toggle(f.entry(t, r, "A"))
	removal := Approve(r.Plan()).Narrow(f.snapshot(), f.policy).Edit(f.Streams[0])
	if removal.Len() != 2 || removal.Tags[0].Before.Spec != nil {
		t.Errorf("it takes %+v", removal)
	}
}

func TestAnApprovalCoversOnlyWhatWasSeen(t *testing.T) {
	same := func(_ *fixture, plan model.Plan) model.Plan { return plan }
	withoutP := func(_ *fixture, plan model.Plan) model.Plan {
		plan.Images = slices.Values(slices.DeleteFunc(slices.Collect(plan.Images), func(i model.PlanImage) bool { return i.Digest == digestOf("P") }))
		return plan
	}
	index := func(f *fixture) { f.image("x/y", "P", oneDay); f.index("x/y", "I", oneDay, "P") }
	for name, c := range map[string]struct {
		before func(*fixture)
		edit   func(*fixture, model.Plan) model.Plan
		after  func(*fixture)
		want   string
	}{
		"a record that became a mention": {
			func(f *fixture) { f.use(pinTo("shop/api", "A")).Strength = model.Record }, same,
			func(f *fixture) { f.References[0].Strength = model.Mentioned }, keepsA,
		},
		"an untagged image that was made anew": {
			func(f *fixture) { f.image("x/y", "U", oneDay) }, same, func(f *fixture) { f.Images[5].Created = today.Add(time.Second) }, "A B | A B",
		},
		"a platform that the plan leaves out": {index, withoutP, func(*fixture) {}, "A B | A B I"},
		"a platform of a listed index": {
			func(f *fixture) { index(f); f.tag("shop/api:v1", "I", 9*oneDay); f.history("shop/api:v1", "X Y Z") }, withoutP, func(*fixture) {}, "A B I | A B I",
		},
		"a due tag with a revision kept by hand": {
			func(f *fixture) { f.policy.Rules = []model.TagRule{{KeepTags: new(0)}} },
			func(f *fixture, plan model.Plan) model.Plan {
				return f.edited(plan, map[string]model.Action{"revision A": model.Keep})
			},
			func(*fixture) {}, "B C D | B C D",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			c.before(f)
			approval := Approve(c.edit(f, f.review().Plan()))
			c.after(f)
			f.expect(t, approval.Narrow(f.snapshot(), f.policy), c.want)
		})
	}
}

func TestSettleFreesOnlyWhatLeftThisStream(t *testing.T) {
	takeOut := func(f *fixture, removal model.Removal) { f.Streams[0].Tags = TakeOut(f.Streams[0], removal) }
	for name, c := range map[string]struct {
		after        func(*fixture, model.Removal)
		frees, backs string
	}{
		"the edit got through": {takeOut, "A B | A B", ""},
		"the edit failed":      {func(*fixture, model.Removal) {}, "|", ""},
		"a new user":           {func(f *fixture, r model.Removal) { takeOut(f, r); f.use(pinTo("shop/api", "A")) }, keepsA, "A"},
		"the stream is gone":   {func(f *fixture, _ model.Removal) { f.Streams = nil }, "| A B", ""},
		"the stream was made anew": {func(f *fixture, _ model.Removal) {
			f.Streams[0].UID, f.Streams[0].Tags = "new", nil
			f.use(pinTo("shop/api", "A"))
		}, "| B", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			approval := Approve(f.review().Plan())
			removal := approval.Narrow(f.snapshot(), f.policy).Edit(f.Streams[0])
			c.after(f, removal)
			r, needed := approval.Settle(f.snapshot(), f.policy, []model.Removal{removal})
			f.expect(t, r, c.frees)
			if got := f.removed(needed...); got != c.backs {
				t.Errorf("it puts back %q, want %q", got, c.backs)
			}
		})
	}
}

func TestAnUnfinishedRunPutsBackWhatWouldNowBeTheNewest(t *testing.T) {
	f := five()
	removal := f.review().Edit(f.Streams[0])
	f.Streams[0].Tags = nil
	removals := []model.Removal{removal}
	if _, needed := ApproveRemovals(removals).Settle(f.snapshot(), f.policy, removals); f.removed(needed...) != "B" {
		t.Errorf("it puts back %q", f.removed(needed...))
	}
}

func TestPutBackOfAWholeTag(t *testing.T) {
	old, other := &model.SpecTag{From: "old"}, &model.SpecTag{From: "other"}
	revision := model.Revision{Digest: digestOf("A"), Created: today}
	removal := model.Removal{Tags: []model.TagRemoval{{Before: model.Tag{Name: "v1", Spec: old, Revisions: []model.Revision{revision}}, Removed: []int{0}}}}
	for name, c := range map[string]struct {
		now  model.Tag
		want *model.SpecTag
	}{
		"beside a tag of the same revision": {model.Tag{Name: "v2", Revisions: []model.Revision{revision}}, old},
		"under another spec entry":          {model.Tag{Name: "v1", Spec: other}, other},
		"behind a push":                     {model.Tag{Name: "v1", Revisions: []model.Revision{{Digest: digestOf("B"), Created: today}}}, nil},
	} {
		after := model.Stream{Tags: PutBack(model.Stream{Tags: []model.Tag{c.now}}, removal)}
		if got := after.Tag("v1"); got == nil || got.Spec != c.want || !slices.ContainsFunc(got.Revisions, revision.Is) {
			t.Errorf("%s: it is %+v", name, got)
		}
	}
}
