package apply

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestNothingIsDeletedOnceTheJournalFails(t *testing.T) {
	for seed := range uint64(20) {
		s := newSimulation(seed, t.TempDir(), "")
		with := &servers{world: s.world}
		job, err := s.job(with, s.review(with))
		if err != nil {
			t.Fatal(err)
		}
		_ = job.Journal.Close()
		result, err := Run(t.Context(), job)
		if err == nil || result.Counts != (model.Counts{}) {
			t.Errorf("seed %d: deleted %+v with no journal, and ended with %v", seed, result.Counts, err)
		}
	}
}
