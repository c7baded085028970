package prune

import (
	"math/rand/v2"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestTheTotalsOfRowsAndGroupsAddUp(t *testing.T) {
	for seed := range uint64(40) {
		r := randomFixture(rand.New(rand.NewPCG(seed, 0))).review()
		for g := range Group(len(r.groups)) {
			kept := int64(0)
			for _, k := range r.KeptBytesIn(g) {
				kept += k.Bytes
			}
			if info := r.Group(g); kept != info.Stored-info.Freed {
				t.Errorf("seed %d: the reasons of %s keep %d bytes, want %d", seed, info.Name, kept, info.Stored-info.Freed)
			}
		}
		var all []Entry
		for e := range Entry(r.Len()) {
			all = append(all, e)
			marked := r.Clone()
			if marked.Mark([]Entry{e}); marked.Row(e).Verdict == model.VerdictDelete && r.WouldFree(e) > marked.Row(e).Frees {
				t.Errorf("seed %d: entry %d would free %d bytes, but frees %d", seed, e, r.WouldFree(e), marked.Row(e).Frees)
			}
		}
		if got := r.SizeOf(all); got != r.Summary().StoredBytes {
			t.Errorf("seed %d: all entries have %d bytes, want %d", seed, got, r.Summary().StoredBytes)
		}
	}
}
