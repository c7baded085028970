package prune

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func (f *fixture) expect(t *testing.T, r *Review, want string) {
	t.Helper()
	if got := f.outcome(r); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestLockedEntriesCannotBeMarked(t *testing.T) {
	f := five()
	f.use(pinTo("shop/api", "A"))
	f.mention(pinTo("shop/api", "B"))
	f.policy.Pins = []model.Pin{{Ref: "shop/api:latest"}}
	r := f.review()
	if r.Toggle(f.entry(t, r, "A")) || r.Toggle(f.entry(t, r, "E")) {
		t.Error("a revision that is in use or pinned was toggled")
	}
	if marked := r.Mark([]Entry{0, 1, 2, 3, 4}); marked != 3 {
		t.Errorf("marked %d, want 3", marked)
	}
	f.expect(t, r, "B C D | B C D")
}

func TestAGroupNeverMarksMoreThanThePolicy(t *testing.T) {
	f := five()
	r := f.review()
	r.Toggle(f.entry(t, r, "D"))
	r.ToggleGroup(Cluster)
	f.expect(t, r, "|")
	r.ToggleGroup(Cluster)
	f.expect(t, r, "A B | A B")
	if changed := r.Changed(); len(changed) != 0 {
		t.Errorf("%v still count as changed", changed)
	}
}

func TestAToggleReachesASignature(t *testing.T) {
	f := newFixture()
	f.commits()
	f.sign("shop/api", "C1")
	r := f.review()
	r.Toggle(f.entry(t, r, "C1"))
	f.expect(t, r, "C2 | C2")
	r.Undo()
	f.expect(t, r, "C1 C2 sigC1 | C1 C2 sigC1")
}

func TestReloadKeepsTogglesButNotAMarkThatTheUserWouldRegret(t *testing.T) {
	for name, c := range map[string]scenario{
		"a push":         {func(f *fixture) { f.push("shop/api:latest", "F", 0) }, "B C D | B C D"},
		"a new user":     {func(f *fixture) { f.use(pinTo("shop/api", "D")) }, "B | B"},
		"a new mention":  {func(f *fixture) { f.mention(pinTo("shop/api", "D")) }, "B | B"},
		"now the newest": {func(f *fixture) { t := f.tagNamed("shop/api:latest"); t.Revisions = t.Revisions[1:] }, "| E"},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			r := f.review()
			r.Toggle(f.entry(t, r, "A"))
			r.Toggle(f.entry(t, r, "D"))
			c.build(f)
			f.expect(t, r.WithSnapshot(f.snapshot()), c.want)
			f.expect(t, f.review().WithTogglesOf(r), c.want)
		})
	}
}
