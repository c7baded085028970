package prune

import "testing"

func TestAKeptGroupOutlastsAnotherPolicy(t *testing.T) {
	f := five()
	r := f.review()
	if changed := r.ToggleGroup(Cluster); changed != 2 {
		t.Errorf("it changed %d entries, want the 2 that were to go", changed)
	}
	policy := r.Policy()
	policy.KeepTagRevisions = 1
	r = r.WithPolicy(policy)
	f.expect(t, r, "|")
	if changed := r.Group(Cluster).Changed; changed != 4 || len(r.Changed()) != 4 {
		t.Errorf("%d count as changed, want the 4 that the policy deletes", changed)
	}
	r.Undo()
	f.expect(t, r, "A B C D | A B C D")
	checkCounters(t, r)
}

func TestKeptEntriesOutlastAnotherPolicy(t *testing.T) {
	f := five()
	r := f.review()
	r.Keep([]Entry{f.entry(t, r, "B"), f.entry(t, r, "C")})
	policy := r.Policy()
	policy.KeepTagRevisions = 1
	r = r.WithPolicy(policy)
	f.expect(t, r, "A D | A D")
	r.Reset()
	f.expect(t, r, "A B C D | A B C D")
}
