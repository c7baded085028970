package remove

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/events"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var errUnchecked = errors.New("the run stopped before it could check that nothing came to use what it deleted\n" +
	"run it again before the registry collects its garbage, which first puts such a manifest back")

type run struct {
	job  Job
	pool *pool.Pool
	// snapshot and pins are those of the last catch-up, which is trusted until staleAt.
	snapshot *model.Snapshot
	pins     []model.Pin
	staleAt  time.Time
	// current is set while nothing has been written since the last catch-up.
	current bool

	// mu guards the rest, and the maps of a pass, while requests are in flight.
	mu     sync.Mutex
	result model.Result
	// spared holds the subjects that were reported as spared, and edited the repositories that have lost a revision.
	spared map[string]bool
	edited map[model.StreamName]bool
}

// Run first recovers the unfinished runs, and then deletes what is approved and
// still safe. When ctx ends, it stops after the requests in flight. It fails if
// anything that it set out to delete is left; running again finishes the job.
func Run(ctx context.Context, job Job) (model.Result, error) {
	r := &run{
		job: job, pool: pool.New(job.Workers, job.Retry), snapshot: job.Review.Snapshot(),
		spared: map[string]bool{}, edited: map[model.StreamName]bool{},
	}
	err := r.steps(ctx)
	r.result.Journal = job.Journal.Path()
	if failures := len(r.result.Failed); err == nil && failures > 0 {
		err = fmt.Errorf("%d step(s) failed, the first with: %w\nrun again to finish", failures, r.result.Failed[0].Err)
	}
	return r.result, err
}

func (r *run) steps(ctx context.Context) error {
	if err := r.step(model.StepCatchUp, 0, func() error { return r.catchUp(ctx) }); err != nil {
		return errors.Join(err, r.finishUnlessShared())
	}
	for _, log := range r.job.Unfinished {
		if err := r.recoverRun(ctx, log); err != nil {
			return err
		}
	}
	if r.job.RecoverOnly {
		return r.job.Journal.Finish()
	}
	p := r.newPass(prune.Approve(r.job.Review.Plan()), r.job.Review.Policy(), r.job.Journal.Path())
	err := p.carryOut(ctx)
	if p.unchecked {
		r.report(model.Event{Step: model.StepCatchUpAgain, Kind: model.Warned, Err: errUnchecked})
		return errors.Join(err, errors.New("the journal is left unfinished"))
	}
	return errors.Join(err, r.job.Journal.Finish())
}

// finishUnlessShared finishes a journal to which nothing was added, unless an unfinished run has the same file.
func (r *run) finishUnlessShared() error {
	if slices.ContainsFunc(r.job.Unfinished, func(log *journal.Log) bool { return log.Path == r.job.Journal.Path() }) {
		return nil
	}
	return r.job.Journal.Finish()
}

func (r *run) catchUp(ctx context.Context) error {
	started := time.Now()
	snapshot, err := r.job.CatchUp(ctx, r.snapshot)
	if err == nil && r.job.Pins != nil {
		r.pins, err = r.job.Pins()
	}
	if err != nil {
		return errors.Join(context.Cause(ctx), err)
	}
	r.snapshot, r.staleAt, r.current = snapshot, trustedUntil(started, r.job.Stale), true
	return nil
}

func (r *run) step(step model.Step, count int, do func() error) error {
	r.report(model.Event{Step: step, Kind: model.Started, Count: count})
	if err := do(); err != nil {
		return err
	}
	r.report(model.Event{Step: step, Kind: model.Ended})
	return nil
}

// report tells of each spared thing once, though every catch-up finds it again.
func (r *run) report(event model.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch event.Kind {
	case model.Spared:
		if r.spared[event.Subject] {
			return
		}
		r.spared[event.Subject] = true
		r.job.Journal.Append(journal.Record{Step: journal.StepSpared, Subject: event.Subject, Cause: string(event.Reason.Rule)})
	case model.Failed:
		r.job.Journal.Append(journal.Record{Step: journal.StepFailed, Subject: event.Subject, Cause: event.Err.Error()})
	case model.Deleted:
		if event.Step == model.StepStreams {
			event.Again, r.edited[event.Stream] = r.edited[event.Stream], true
		}
	default:
	}
	events.Record(&r.result, event)
	r.job.Emit(event)
}

func (r *run) spare(work model.ManifestWork, why string) {
	r.report(model.Event{
		Step: model.StepImages, Kind: model.Spared, Subject: nameOf(work), Stream: work.Repository, Digest: work.Digest,
		Reason: model.Reason{Rule: model.RuleChanged, Detail: why},
	})
}

func (r *run) fail(work model.ManifestWork, action string, err error) {
	r.report(model.Event{Step: model.StepImages, Kind: model.Failed, Subject: nameOf(work), Err: fmt.Errorf("cannot %s %s: %w", action, nameOf(work), err)})
}

// nameOf names work as a review names a revision.
func nameOf(work model.ManifestWork) string {
	name := work.Repository.String()
	if len(work.Tags) > 0 {
		name += ":" + work.Tags[0]
	}
	return name + "@" + work.Digest.Short()
}
