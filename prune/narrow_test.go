package prune

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestAPlanOnlyShrinks(t *testing.T) {
	nothing := func(*fixture) {}
	drop := func(f *fixture, n int) { t := f.tagNamed("shop/api:latest"); t.Revisions = t.Revisions[n:] }
	for name, c := range map[string]struct {
		before, after func(*fixture)
		want          string
		spared        model.Rule
	}{
		"a push adds nothing":        {nothing, func(f *fixture) { f.push("shop/api:latest", "F", oneDay) }, "A B | A B", ""},
		"time adds nothing":          {func(f *fixture) { f.image("x/y", "U", time.Minute) }, func(f *fixture) { f.Taken = today.Add(oneDay) }, "A B | A B", ""},
		"a new user":                 {nothing, func(f *fixture) { f.use(pinTo("shop/api", "A")) }, keepsA, model.RuleInUse},
		"a new mention":              {nothing, func(f *fixture) { f.mention(pinTo("shop/api", "A")) }, keepsA, model.RuleMentioned},
		"a new pin":                  {nothing, func(f *fixture) { f.policy.Pins = []model.Pin{{Ref: digestOf("A").String()}} }, keepsA, model.RulePinned},
		"a new tag":                  {nothing, func(f *fixture) { f.tag("prod/api:live", "A", 0) }, "A B | B", model.RuleListed},
		"a new index":                {nothing, func(f *fixture) { f.index("x/y", "I", -time.Second, "A") }, "A B | B", ""},
		"it became the newest":       {nothing, func(f *fixture) { drop(f, 3) }, "A | A", model.RuleChanged},
		"its twin became the newest": {nothing, func(f *fixture) { f.tag("shop/api:latest", "A", 6*oneDay) }, "A B | B", model.RuleChanged},
		"its image was made anew":    {nothing, func(f *fixture) { f.Images[0].Created = today.Add(time.Second) }, "A B | B", model.RuleChanged},
		"its image is back": {
			func(f *fixture) { f.tag("shop/api:v1", "X", oneDay) }, func(f *fixture) { f.image("shop/api", "X", oneDay) }, "A B | A B", model.RuleChanged,
		},
		"a new alias": {(*fixture).commits, func(f *fixture) {
			f.tagNamed("shop/api:stable").Spec = &model.SpecTag{Kind: model.FromStreamTag, From: "commit-1"}
		}, "A B C2 | A B C2", model.RuleAlias},
		"a spared image keeps its signature": {
			func(f *fixture) { f.commits(); f.sign("shop/api", "C1") }, func(f *fixture) { f.use(pinTo("shop/api", "C1")) }, "A B C2 | A B C2", model.RuleSignature,
		},
		"a tag does not fall back to a spared revision": {
			func(f *fixture) { f.policy.KeepTagRevisions = 0 }, func(f *fixture) { f.use(pinTo("shop/api", "A")) }, "B C D | B C D", model.RuleTagStays,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			c.before(f)
			approval := Approve(f.review().Plan())
			c.after(f)
			r := approval.Narrow(f.snapshot(), f.policy)
			f.expect(t, r, c.want)
			if told := slices.ContainsFunc(r.Spared(), func(e model.Event) bool { return e.Reason.Rule == c.spared }); told != (c.spared != "") {
				t.Errorf("spared %+v, want %q", r.Spared(), c.spared)
			}
		})
	}
}

func TestAnOverruledMentionStaysOverruled(t *testing.T) {
	f := five()
	f.mention(pinTo("shop/api", "A"))
	r := f.review()
	r.Toggle(f.entry(t, r, "A"))
	approval := Approve(r.Plan())
	f.expect(t, approval.Narrow(f.snapshot(), f.policy), "A B | A B")
	f.mention(pinTo("shop/api", "A"))
	f.expect(t, approval.Narrow(f.snapshot(), f.policy), keepsA)
}

func TestASavedPlanBoundsTheToggles(t *testing.T) {
	f := five()
	r := Approve(f.review().Plan()).Narrow(f.snapshot(), f.policy)
	if r.Toggle(f.entry(t, r, "D")) || !r.Toggle(f.entry(t, r, "A")) {
		t.Error("a toggle may keep more, and only that")
	}
	f.policy.KeepTagRevisions = 0
	f.expect(t, r.WithPolicy(f.policy).WithSnapshot(f.snapshot()), keepsA)
}

func TestFlagsOfApplyKeepWhateverThePlanSays(t *testing.T) {
	f := five()
	approval := Approve(f.review().Plan(), model.RuleKeepTagRevisions)
	f.policy.KeepTagRevisions = 4
	f.expect(t, approval.Narrow(f.snapshot(), f.policy), "A | A")
}

func TestWhenAnEditRemovesTheSpec(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*testing.T, *fixture) *Review
		want    bool
	}{
		"a tag rule": {func(_ *testing.T, f *fixture) *Review {
			f.policy.Rules = []model.TagRule{{KeepTags: new(0)}}
			return f.review()
		}, true},
		"a mark":         {func(t *testing.T, f *fixture) *Review { r := f.review(); r.Toggle(f.entry(t, r, "A")); return r }, true},
		"the rule of oc": {func(_ *testing.T, f *fixture) *Review { f.policy.KeepTagRevisions = 0; return f.review() }, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture()
			f.push("shop/api:v1", "A", oneDay)
			f.tagNamed("shop/api:v1").Spec = &model.SpecTag{Kind: model.FromStreamImage, From: "api@" + digestOf("A").String()}
			r := Approve(c.prepare(t, f).Plan()).Narrow(f.snapshot(), f.policy)
			after := TakeOut(f.Streams[0], r.Edit(f.Streams[0]))[0]
			if len(after.Revisions) != 0 || (after.Spec == nil) != c.want {
				t.Errorf("the tag is left as %+v", after)
			}
			f.push("shop/api:v1", "B", 0)
			if after := TakeOut(f.Streams[0], r.Edit(f.Streams[0]))[0]; len(after.Revisions) != 1 || after.Spec == nil {
				t.Errorf("after a push, the tag is left as %+v", after)
			}
		})
	}
}

func TestSettlePutsBackARemovedTagThatIsRequested(t *testing.T) {
	f := newFixture()
	f.commits()
	approval := Approve(f.review().Plan())
	removal := approval.Narrow(f.snapshot(), f.policy).Edit(f.Streams[0])
	f.Streams[0].Tags = TakeOut(f.Streams[0], removal)
	f.use(host + "/shop/api:commit-2")
	for name, a := range map[string]*Approval{"the run itself": approval, "the next run": ApproveRemovals([]model.Removal{removal})} {
		_, needed := a.Settle(f.snapshot(), f.policy, []model.Removal{removal})
		if len(needed) != 1 || needed[0].Len() != 1 || needed[0].Tags[0].Before.Name != "commit-2" {
			t.Errorf("%s puts back %+v", name, needed)
		}
	}
}

func TestPutBackRestoresTheOrder(t *testing.T) {
	// Each letter is a revision, later letters newer; capitals were removed.
	history := func(letters string) (t model.TagRemoval) {
		t.Before.Name = "t"
		for i, letter := range []byte(letters) {
			t.Before.Revisions = append(t.Before.Revisions, model.Revision{Digest: digestOf(string(letter | 0x20)), Created: today.Add(time.Duration(letter|0x20) * time.Hour)})
			if letter < 'a' {
				t.Removed = append(t.Removed, i)
			}
		}
		return t
	}
	for name, c := range map[string]struct{ before, now, want string }{
		"the oldest":              {"edcBA", "edc", "edcba"},
		"between kept ones":       {"eDcBa", "eca", "edcba"},
		"behind a push":           {"cBA", "fc", "fcba"},
		"the newest":              {"Cba", "ba", "cba"},
		"a whole tag":             {"BA", "", "ba"},
		"never moving a used tag": {"E", "a", "ae"},
		"its neighbours are gone": {"edCbA", "fe", "feca"},
		"twice":                   {"cBA", "cba", "cba"},
		"a twin":                  {"abA", "ab", "aba"},
		"after an older journal":  {"edC", "edba", "edcba"},
	} {
		t.Run(name, func(t *testing.T) {
			stream := model.Stream{Tags: []model.Tag{history(c.now).Before}}
			got := PutBack(stream, model.Removal{Tags: []model.TagRemoval{history(c.before)}})
			if diff := cmp.Diff(history(c.want).Before, got[0]); diff != "" {
				t.Error(diff)
			}
		})
	}
}
