package anyregistry

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/repos/remove"
	"github.com/prune-review/prune-review/model"
)

// Restore is what to put back from a journal of this registry.
type Restore struct {
	Log *journal.Log
	// Names limits it to some tags, repositories or digests.
	Names   []string
	Confirm bool
	Emit    func(model.Event)
	// Restored hears of each manifest that comes back, would, or is refused.
	Restored func(remove.Restored)
}

// Restore fails if a manifest cannot come back.
func (r *Registry) Restore(ctx context.Context, job Restore) error {
	manifests, err := remove.Select(job.Log.Manifests, job.Names)
	if err != nil {
		return err
	}
	adapter, err := r.dial(ctx)
	if err != nil {
		return err
	}
	if job.Confirm {
		unlock, err := r.lock(ctx, job.Emit)
		if err != nil {
			return err
		}
		defer unlock()
	}
	var refusals []error
	err = remove.Restore(ctx, remove.RestoreJob{Registry: adapter, Manifests: manifests, Confirm: job.Confirm, Tuning: r.options.Tuning, Report: func(outcome remove.Restored) {
		if outcome.Err != nil {
			refusals = append(refusals, outcome.Err)
		}
		job.Restored(outcome)
	}})
	if len(refusals) > 0 {
		err = errors.Join(err, fmt.Errorf("%d manifest(s) cannot come back, the first because: %w", len(refusals), refusals[0]))
	}
	return err
}
