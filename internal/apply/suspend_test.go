package apply

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prune-review/prune-review/model"
)

func TestARunThatSleptLooksAgainBeforeItGoesOn(t *testing.T) {
	sleeps := 0
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			s := newSimulation(seed, t.TempDir(), "")
			with := &servers{world: s.world}
			job, err := s.job(with, s.review(with))
			if err != nil {
				t.Fatal(err)
			}
			var slept, outOfDate bool
			job.Batch, job.Stale = 100, time.Hour
			job.CatchUp = func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
				outOfDate = false
				return with.catchUp(ctx, previous)
			}
			job.Emit = func(event model.Event) {
				if event.Kind == model.Deleted && outOfDate {
					t.Errorf("seed %d: it deleted %s by what it knew before it slept", seed, event.Digest.Short())
				}
				if event.Kind == model.Deleted && event.Step == model.StepBlobs && !slept {
					time.Sleep(10 * time.Minute)
					slept, outOfDate = true, true
					sleeps++
				}
			}
			_, err = Run(t.Context(), job)
			if err = errors.Join(err, with.violation, job.Journal.Close()); err != nil {
				t.Errorf("seed %d: %v", seed, err)
			}
		})
	}
	if sleeps == 0 {
		t.Error("no seed deleted a blob")
	}
}
