package apply

import (
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/pool"
)

// maxLapses is how many times in a row the lock may lapse with nothing deleted
// in between, before the run stops.
const maxLapses = 3

// resumeAfterLapses runs the steps, and again from a new catch-up
// whenever the lock has lapsed.
func (r *run) resumeAfterLapses(ctx context.Context) error {
	lapses := 0
	for resumed := false; ; resumed = true {
		before := r.reporter.result.Counts
		err := r.pool.UnderLock(ctx, r.job.Lock, func(ctx context.Context) error { return r.attempt(ctx, resumed) })
		if r.reporter.result.Counts != before {
			lapses = 0
		}
		lapses++
		if !pool.Lapsed(err) || lapses == maxLapses {
			return err
		}
	}
}

func (r *run) attempt(ctx context.Context, resumed bool) error {
	r.partial = nil
	var err error
	if resumed {
		err = r.resume(ctx)
	}
	if err == nil {
		err = r.runSteps(ctx)
	}
	if err != nil {
		return errors.Join(err, r.putBackAfterFailure(ctx))
	}
	if err := r.pool.CheckLock(ctx); err != nil {
		return err
	}
	if r.putBackPending {
		return nil // the journal stays unfinished, so that the next run puts it back
	}
	return r.job.Journal.Finish()
}

// resume catches up, and completes a stream edit that the lapse cut in two.
func (r *run) resume(ctx context.Context) error {
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	r.returnLostSpecs(ctx, r.removals)
	return nil
}
