// Package apply carries out what a user approved, in an order that loses
// nothing wherever it stops. docs/design.md derives that order from the invariants.
package apply

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var errUnchecked = errors.New("the run stopped before it could check that nothing came to use the removed revisions\n" +
	"run it again soon, which first puts such a revision back")

type run struct {
	job      Job
	reporter *reporter
	pool     *pool.Pool
	// mu guards removals and unchecked while streams are edited side by side.
	mu sync.Mutex
	// removals is every edit that was sent, whatever came of it.
	removals   []model.Removal
	guard      *guard
	suspension *suspendDetector // of the current round
	// reportedLost holds the needed revisions that were reported as impossible to put back.
	reportedLost map[string]bool
	// recovered and untagged say which steps a resumed run can leave out.
	recovered, untagged bool
	// partial is what the last catch-up read, if it failed for some users only.
	partial *model.Snapshot
	// putBackPending is set while a needed revision is waiting to be put back.
	putBackPending bool
	// unchecked is set from the first removal until the cluster is read again.
	unchecked bool
	// reviewedPins hold to the end, even if their file loses them.
	reviewedPins []model.Pin
	// staleAt is when Snapshot will be too old to delete blobs by.
	staleAt time.Time
	trash   trashRun
}

func newRun(job Job) *run {
	requests := pool.New(job.Workers, job.Retry)
	return &run{
		job: job, pool: requests, trash: newTrashRun(job, requests), guard: newGuard(job.Snapshot), reportedLost: map[string]bool{},
		reviewedPins: job.Policy.Pins,
		reporter:     &reporter{emit: job.Emit, journal: job.Journal, reportedSpared: map[string]bool{}},
	}
}

// Run deletes what is approved and still safe. When ctx ends, it stops after the
// requests in flight. It fails if anything that it set out to delete is left;
// running again finishes the job.
func Run(ctx context.Context, job Job) (model.Result, error) {
	r := newRun(job)
	err := r.resumeAfterLapses(ctx)
	if r.unchecked {
		r.reporter.warn(model.StepCatchUpAgain, errUnchecked)
	}
	if !r.reporter.result.TrashedUntil.IsZero() {
		r.reporter.result.Trashed = r.reporter.result.Counts.Revisions + r.trash.untagged
	}
	return r.outcome(err)
}

// outcome turns a failed step into the run's failure.
func (r *run) outcome(err error) (model.Result, error) {
	r.reporter.result.Journal = r.job.Journal.Path()
	if failures := len(r.reporter.result.Failed); err == nil && failures > 0 {
		err = fmt.Errorf("%d step(s) failed, the first with: %w\nrun again to finish", failures, r.reporter.result.Failed[0].Err)
	}
	return r.reporter.result, err
}

// runSteps lets go of each review before it makes the next, since one can take
// hundreds of megabytes.
func (r *run) runSteps(ctx context.Context) error {
	if err := r.reporter.step(model.StepCheck, 0, func() error { return r.checkRegistry(ctx) }); err != nil {
		return err
	}
	if !r.untagged {
		if err := r.untag(ctx); err != nil {
			return err
		}
		r.untagged = true
		r.job.Journal.ForgetReasons()
	}
	review, outdated, err := r.unlink(ctx)
	if err == nil && outdated {
		// A deleted blob cannot be put back, so read the cluster once more.
		review, err = r.recheck(ctx, true)
	}
	if err != nil {
		return err
	}
	if err := r.deleteContent(ctx, review); err != nil {
		return err
	}
	return r.finishTrash(ctx)
}

func (r *run) untag(ctx context.Context) error {
	var review *prune.Review
	err := r.reporter.step(model.StepCatchUp, 0, func() (err error) {
		review, err = r.narrow(ctx)
		return err
	})
	if err != nil {
		return err
	}
	work := review.Work()
	if err := r.freezeTrashAfter(ctx, r.tidyTrash(ctx, review, work.Images)); err != nil {
		return err
	}
	streams, revisions := streamsToEdit(work), work.Counts().Revisions
	if r.job.Policy.Trash > 0 {
		if err := r.moveToTrash(ctx, review, streams); err != nil {
			return err
		}
	}
	return r.reporter.step(model.StepStreams, revisions, func() error { return r.editStreams(ctx, review, streams) })
}

// unlink returns the review of what is free to go. It is outdated if links were
// deleted or pushes were paused since, and images are still to go.
func (r *run) unlink(ctx context.Context) (review *prune.Review, outdated bool, err error) {
	// Removing a revision already breaks its pulls, so catch up at once.
	err = r.reporter.step(model.StepCatchUpAgain, 0, func() (err error) {
		review, err = r.recheck(ctx, len(r.removals) > 0)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	work := review.Work()
	if r.job.SkipLinks {
		work.Streams = nil
	}
	streams, counts := work.Streams, work.Counts()
	if r.reporter.result.Counts.Links() == 0 { // a resumed run cannot tell which are left
		err = r.reporter.step(model.StepLinks, counts.Links(), func() error { return r.deleteLinks(ctx, streams) })
	}
	if err == nil && r.job.PausePushes != nil && counts.Blobs > 0 {
		// Not sooner, because a read-only registry refuses to delete links.
		return review, true, r.reporter.step(model.StepPause, 0, func() error { return r.job.PausePushes(ctx) })
	}
	return review, counts.Links() > 0 && counts.Images > 0, err
}

func (r *run) checkRegistry(ctx context.Context) error {
	if r.job.Registry == nil {
		return nil
	}
	return r.job.Retry.Do(ctx, func() error { return r.job.Registry.CheckDelete(ctx) })
}
