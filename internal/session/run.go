package session

import (
	"context"
	"errors"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Run deletes what a review marks, as far as that is still safe. It needs an Executor.
func (s *Session) Run(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error) {
	if s.options.Protect {
		return s.runAndProtect(ctx, review, emit)
	}
	return s.run(ctx, review, emit)
}

func (s *Session) run(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error) {
	refusal := errors.Join(s.Obstacles(review)...)
	// Even a run that is refused recovers one that was killed.
	if refusal != nil && !s.Unfinished(ctx) {
		return model.Result{}, refusal
	}
	result, err := s.execute(ctx, Job{Review: review, RecoverOnly: refusal != nil, Emit: emit})
	return result, errors.Join(refusal, err)
}

// Recover puts back what unfinished runs removed and is needed, and deletes
// nothing. No obstacle stops it.
func (s *Session) Recover(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error) {
	return s.execute(ctx, Job{Review: review, RecoverOnly: true, Emit: emit})
}

// Unfinished reports whether an earlier run has left something to recover.
func (s *Session) Unfinished(ctx context.Context) bool {
	logs, err := journal.Unfinished(journal.Paths(s.options.Journal), s.Cluster())
	return err != nil || len(logs) > 0 || len(s.Pending(ctx)) > 0
}

// Pending describes what an earlier run has left in force, such as a pause.
func (s *Session) Pending(ctx context.Context) []string {
	if s.Offline() {
		return nil
	}
	return s.executor.Pending(ctx)
}

func (s *Session) execute(ctx context.Context, job Job) (model.Result, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	pins := s.layers.Watch(job.Review)
	job.Pins = func() ([]model.Pin, error) { return pins(s.sources.pruner) }
	job.CatchUp, job.Journal, job.Storage = s.catchUp, s.options.Journal, s.measuredSource()
	defer func() { s.sources.removedRead = false }()
	// Nothing uses the job afterwards, so its review can be freed during the run.
	started, emit := time.Now(), job.Emit
	result, err := s.executor.Execute(ctx, job)
	if err == nil && s.options.KeepJournals > 0 {
		s.tidyJournals(started, emit, &result)
	}
	return result, err
}

// catchUp reads only what can change a verdict.
func (s *Session) catchUp(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	scan := s.scan(nil)
	scan.SkipRecords = true
	snapshot, err := s.read(ctx, previous, scan)
	if err == nil {
		return snapshot, RequireComplete(snapshot)
	}
	if inputs := s.options.Inputs; len(inputs.InUse)+len(inputs.AlsoContexts) > 0 {
		// The Inventory's own users still tell what to put back.
		snapshot, _ = s.inventory.Read(ctx, previous, scan)
	}
	return snapshot, err
}
