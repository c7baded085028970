// Package remove carries out an approved review of any registry, and undoes one.
// docs/any-registry.md states the invariants from which its order follows.
package remove

import (
	"context"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/inventory"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Job is one run's input.
type Job struct {
	// Review is what was approved. Its policy protects on top of that.
	Review *prune.Review
	// RecoverOnly forbids every deletion.
	RecoverOnly bool
	// CatchUp reads the users and the registry again, and fails if any user is unread.
	CatchUp func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error)
	// Pins, if set, reads the pins again at each catch-up. They add to the policy's.
	Pins func() ([]model.Pin, error)

	Registry repos.Adapter
	// Inventory is the reader behind CatchUp.
	Inventory *inventory.Reader
	Journal   *journal.Writer
	// Unfinished holds the journals of runs that were cut short, in repositories that CatchUp reads.
	Unfinished []*journal.Log
	// Emit is called from one goroutine at a time.
	Emit func(model.Event)
	Tuning
}

// Tuning is the pace of a run.
type Tuning struct {
	Workers int // the most requests in flight
	Retry   retry.Schedule
	// Batch is how many manifests go between two checks of their repositories, at most.
	Batch int
	// Recheck is how long such a check is trusted, and Stale the same for a catch-up.
	// Each lasts at least four times as long as it took. Zero means one batch.
	Recheck, Stale time.Duration
}

// trustedUntil bounds the share of a run that goes on looking again. It uses the wall clock, which counts a sleep too.
func trustedUntil(started time.Time, least time.Duration) time.Time {
	if least == 0 {
		return time.Time{}
	}
	return time.Now().Round(0).Add(max(least, 4*time.Since(started)))
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }
