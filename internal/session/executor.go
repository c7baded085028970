package session

import (
	"context"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Executor changes what an Inventory lists.
type Executor interface {
	// CheckAccess tells whether anything could be deleted under a policy. It changes nothing.
	CheckAccess(ctx context.Context, snapshot *model.Snapshot, policy model.Policy) error
	// Preflight returns what would make a run of the review fail; nil entries
	// are ignored. It changes nothing.
	Preflight(ctx context.Context, review *prune.Review) []error
	// Pending describes what an earlier run has left in force, such as a pause.
	// The next Execute ends it.
	Pending(ctx context.Context) []string
	// Execute first recovers the unfinished runs, and then deletes what is still safe.
	Execute(ctx context.Context, job Job) (model.Result, error)
}

// Job is a review that has passed the session's gates, or that may only recover.
type Job struct {
	Review *prune.Review
	// RecoverOnly forbids every deletion.
	RecoverOnly bool
	// CatchUp reads every source again. If only some users cannot be read, it
	// returns the rest along with the error.
	CatchUp func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error)
	// Pins returns what the policy has come to keep. It is called after each CatchUp.
	Pins func() ([]model.Pin, error)
	// Storage, if set, is asked whether each deleted blob is gone.
	Storage storage.Source
	// Journal is as in Options.
	Journal string
	Emit    func(model.Event)
}

// Warning is the event for a warning that belongs to no step of the deletion.
func Warning(err error) model.Event {
	return model.Event{Step: model.StepCheck, Kind: model.Warned, Err: err}
}

// Notice is the Err of an event that must be shown at once, such as a wait for
// another run. It is no part of the result.
type Notice string

func (n Notice) Error() string { return string(n) }
