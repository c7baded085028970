// Package apply carries out what a user approved, in an order that loses
// nothing wherever it stops. docs/design.md derives that order from the invariants.
package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Streams reads and writes single streams. A write makes one attempt.
type Streams interface {
	GetStream(context.Context, model.StreamName) (model.StreamCopy, error)
	UpdateSpec(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error)
	UpdateStatus(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error)
}

// Cluster is what a run needs of the API server.
type Cluster interface {
	Streams
	DeleteImage(ctx context.Context, digest model.Digest, uid string) error
	// WatchOnce never reconnects: wait fails as soon as the watch has ended.
	WatchOnce(ctx context.Context, from *model.Snapshot, arrived func(model.Arrival)) (wait func() error, err error)
	// RefreshImages lists only the streams and the Images again.
	RefreshImages(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error)
}

// Registry is what a run needs of the registry. A delete makes one attempt.
type Registry interface {
	CheckDelete(context.Context) error
	DeleteLayerLink(context.Context, model.StreamName, model.Digest) error
	DeleteManifestLink(context.Context, model.StreamName, model.Digest) error
	DeleteBlob(context.Context, model.Digest) error
}

// Job is one run's input.
type Job struct {
	// Snapshot is what was reviewed; Policy protects on top of the Approval.
	Snapshot *model.Snapshot
	Policy   model.Policy
	Approval *prune.Approval

	// CatchUp reads the cluster and every other source of users again. If only
	// some users cannot be read, it returns the rest along with the error.
	CatchUp func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error)
	// Pins, if set, reads the pins again at each catch-up. They add to Policy's.
	Pins     func() ([]model.Pin, error)
	Cluster  Cluster
	Registry Registry // nil when the policy leaves the registry alone
	Journal  *journal.Writer
	// Lock, if set, must be held before Unfinished is read and Journal is opened.
	Lock pool.Lock
	// HasBlob, if set, asks the registry before an unfinished run's revision is put back.
	HasBlob func(context.Context, model.StreamName, model.Digest) (bool, error)
	// PausePushes, if set, returns once the registry accepts no push. It is called
	// only if blobs are to go. Whoever sets it lets pushes go on after the run.
	PausePushes func(context.Context) error
	// Unfinished holds this cluster's journals of runs that were cut short.
	Unfinished []*journal.Log
	// Emit is called from one goroutine at a time.
	Emit func(model.Event)
	Tuning
}

// Tuning is the pace of a run.
type Tuning struct {
	Workers int // the most requests in flight
	Retry   retry.Schedule
	// Batch is how many images go between two looks at the clock. After Stale,
	// the cluster is read again before the next batch.
	Batch int
	Stale time.Duration
	// PushLag is how long a push that the registry has accepted may take to
	// show up as an Image.
	PushLag time.Duration
}

// DefaultTuning suits production servers.
func DefaultTuning() Tuning {
	return Tuning{Workers: 64, Retry: retry.Default(), Batch: 500, Stale: 2 * time.Minute, PushLag: 2 * time.Second}
}

var errUnchecked = errors.New("the run stopped before it could check that nothing came to use the removed revisions\n" +
	"run it again soon, which first puts such a revision back")

type run struct {
	Job
	*reporter
	pool *pool.Pool
	// removals is every edit that was sent, whatever came of it.
	removals []model.Removal
	guard    *guard
	vigil    *vigil // of the current round
	// reportedLost holds the needed revisions that were reported as beyond saving.
	reportedLost map[string]bool
	// recovered and untagged say which steps a resumed run can leave out.
	recovered, untagged bool
	// partial is what the last look read, if it failed for some users only.
	partial *model.Snapshot
	// unsettled is set while a needed revision is waiting to be put back.
	unsettled bool
	// unchecked is set from the first removal until the cluster is read again.
	unchecked bool
	// reviewedPins hold to the end, even if their file loses them.
	reviewedPins []model.Pin
	// staleAt is when Snapshot will be too old to delete blobs by.
	staleAt time.Time
}

func newRun(job Job) *run {
	return &run{
		Job: job, pool: pool.New(job.Workers, job.Retry), guard: newGuard(), reportedLost: map[string]bool{},
		reviewedPins: job.Policy.Pins,
		reporter:     &reporter{emit: job.Emit, journal: job.Journal, told: map[string]bool{}},
	}
}

// Run deletes what is approved and still safe. When ctx ends, it stops after the
// requests in flight. It fails if anything that it set out to delete is left;
// running again finishes the job.
func Run(ctx context.Context, job Job) (model.Result, error) {
	r := newRun(job)
	err := r.resumeAfterLapses(ctx)
	if r.unchecked {
		r.warn(model.StepCatchUpAgain, errUnchecked)
	}
	r.result.Journal = r.Journal.Path()
	if failures := len(r.result.Failed); err == nil && failures > 0 {
		err = fmt.Errorf("%d step(s) failed, the first with: %w\nrun again to finish", failures, r.result.Failed[0].Err)
	}
	return r.result, err
}

// steps lets go of each review before it makes the next, since one can take
// hundreds of megabytes.
func (r *run) steps(ctx context.Context) error {
	if err := r.step(model.StepCheck, 0, func() error { return r.check(ctx) }); err != nil {
		return err
	}
	if !r.untagged {
		if err := r.untag(ctx); err != nil {
			return err
		}
		r.untagged = true
	}
	review, aged, err := r.unlink(ctx)
	if err == nil && aged {
		// A deleted blob is the one thing that cannot be put back, so it gets
		// the freshest look that we can give it.
		review, err = r.settle(ctx, true)
	}
	if err != nil {
		return err
	}
	return r.deleteContent(ctx, review)
}

func (r *run) untag(ctx context.Context) error {
	var review *prune.Review
	if err := r.step(model.StepCatchUp, 0, func() (err error) { review, err = r.narrow(ctx); return err }); err != nil {
		return err
	}
	work := review.Work()
	return r.step(model.StepStreams, work.Counts().Revisions, func() error { return r.editStreams(ctx, review, work) })
}

// unlink returns the review of what is free to go. It has aged if links were
// deleted or pushes were paused since, and images are still to go.
func (r *run) unlink(ctx context.Context) (review *prune.Review, aged bool, err error) {
	// Removing a revision already breaks its pulls, so look again at once.
	if err := r.step(model.StepCatchUpAgain, 0, func() (err error) { review, err = r.settle(ctx, len(r.removals) > 0); return err }); err != nil {
		return nil, false, err
	}
	work := review.Work()
	links := work.Counts().Links()
	if r.result.Counts.Links() == 0 { // a resumed run cannot tell which are left
		err = r.step(model.StepLinks, links, func() error { return r.deleteLinks(ctx, work) })
	}
	if err == nil && r.PausePushes != nil && work.Counts().Blobs > 0 {
		// Not sooner, because a read-only registry refuses to delete links.
		return review, true, r.step(model.StepPause, 0, func() error { return r.PausePushes(ctx) })
	}
	return review, links > 0 && len(work.Images) > 0, err
}

func (r *run) check(ctx context.Context) error {
	if r.Registry == nil {
		return nil
	}
	return r.Retry.Do(ctx, func() error { return r.Registry.CheckDelete(ctx) })
}

// look returns what it could read, even with an error.
func (r *run) look(ctx context.Context) (*model.Snapshot, error) {
	snapshot, err := r.CatchUp(ctx, r.Snapshot)
	if err != nil {
		return snapshot, err
	}
	if unread := snapshot.Unread(); len(unread) > 0 {
		return snapshot, fmt.Errorf("cannot tell which images are in use: listing %s %s", unread[0].Resource, unread[0].Problem)
	}
	return snapshot, r.readPins()
}

func (r *run) catchUp(ctx context.Context) error {
	started := time.Now()
	snapshot, err := r.look(ctx)
	// What was read across a pause is as old as the pause is long.
	if err := r.pool.CheckLock(ctx); err != nil {
		return err
	}
	if err != nil {
		r.partial = snapshot
		if ctx.Err() == nil && len(r.removals) > 0 {
			r.unchecked = true
		}
		return errors.Join(context.Cause(ctx), err)
	}
	r.Snapshot, r.staleAt = snapshot, time.Now().Round(0) // the wall clock counts a sleep too
	if r.Stale > 0 {
		// On the largest clusters, spend at most a fifth of the time catching up.
		r.staleAt = r.staleAt.Add(max(r.Stale, 4*time.Since(started)))
	}
	return nil
}

func (r *run) readPins() error {
	if r.Pins == nil {
		return nil
	}
	pins, err := r.Pins()
	if err != nil {
		return err
	}
	r.Policy.Pins = slices.Concat(r.reviewedPins, pins)
	return nil
}

// narrow catches up, and reviews what is left of the approval.
func (r *run) narrow(ctx context.Context) (*prune.Review, error) {
	if err := r.catchUp(ctx); err != nil {
		return nil, err
	}
	if err := r.recoverUnfinished(ctx); err != nil {
		return nil, err
	}
	review := r.Approval.Narrow(r.Snapshot, r.Policy)
	r.spare(model.StepCatchUp, review.Spared())
	return review, nil
}

// settle puts back the removed revisions that have come into use, and reviews
// what is free to go.
func (r *run) settle(ctx context.Context, readAgain bool) (*prune.Review, error) {
	if readAgain {
		if err := r.catchUp(ctx); err != nil {
			return nil, err
		}
	}
	review := r.putBackOwn(ctx)
	r.unchecked = false
	return review, r.Journal.Err()
}
