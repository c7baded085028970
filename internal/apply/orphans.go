package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Orphans is the stored blobs that were approved for deletion, since no Image records them.
type Orphans struct {
	Blobs []model.Blob
	// Cutoff spares a blob with a link that is as new as this.
	Cutoff time.Time
}

// orphanRun is a run that deletes orphans. No workload can pull one, so it reads no users.
type orphanRun struct {
	*run
	left   []model.Blob
	cutoff time.Time
	// linked holds the blobs with a recent link, as of the last catch-up.
	linked map[model.Digest]bool
}

// DeleteOrphans deletes those that are still orphans. It needs the job's Storage
// and Registry, and not its Policy, Approval, Pins or CatchUp.
func DeleteOrphans(ctx context.Context, job Job, orphans Orphans) (model.Result, error) {
	r := &orphanRun{run: newRun(job), left: slices.Clone(orphans.Blobs), cutoff: orphans.Cutoff}
	r.job.CatchUp = r.readLinksAndImages
	err := r.pool.UnderLock(ctx, job.Lock, r.runSteps)
	return r.outcome(err)
}

func (r *orphanRun) runSteps(ctx context.Context) error {
	if err := r.reporter.step(model.StepCheck, 0, func() error { return r.checkRegistry(ctx) }); err != nil {
		return err
	}
	r.checkEarlierPushes()
	if r.job.PausePushes != nil {
		if err := r.reporter.step(model.StepPause, 0, func() error { return r.job.PausePushes(ctx) }); err != nil {
			return err
		}
	}
	if err := r.reporter.step(model.StepCatchUp, 0, func() error { return r.narrow(ctx) }); err != nil {
		return err
	}
	r.reporter.report(model.Event{Step: model.StepBlobs, Kind: model.Started, Count: len(r.left), Bytes: storage.Bytes(r.left)})
	err := r.deleteInRounds(ctx)
	err = errors.Join(err, r.checkPushes(context.WithoutCancel(ctx)))
	if err != nil {
		return err
	}
	r.reporter.report(model.Event{Step: model.StepBlobs, Kind: model.Ended})
	return r.finishJournal(ctx)
}

// readLinksAndImages keeps the order of a push, which makes its links before its Image.
func (r *orphanRun) readLinksAndImages(ctx context.Context, previous *model.Snapshot) (_ *model.Snapshot, err error) {
	r.linked, err = storage.LinkedSince(ctx, r.job.Storage, r.cutoff)
	if err != nil {
		return nil, err
	}
	return r.job.Cluster.RefreshImages(ctx, previous)
}

// narrow catches up, and spares what is no longer an old orphan.
func (r *orphanRun) narrow(ctx context.Context) error {
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	records := storage.NewRecords(r.job.Snapshot)
	r.left = slices.DeleteFunc(r.left, func(blob model.Blob) bool {
		switch {
		case records.Has(blob.Digest):
			r.spare(blob, recordedSince)
		case r.linked[blob.Digest]:
			r.spare(blob, "a push has uploaded or mounted it since the review")
		default:
			return false
		}
		return true
	})
	return nil
}

const recordedSince = "an image has come to record it since the review"

func (r *orphanRun) spare(blob model.Blob, why string) {
	r.reporter.spare(model.StepBlobs, []model.Event{{
		Kind: model.Spared, Subject: "blob " + blob.Digest.Short(), Digest: blob.Digest, Reason: model.Reason{Rule: model.RuleChanged, Detail: why},
	}})
}

func (r *orphanRun) deleteInRounds(ctx context.Context) error {
	var lost lostWatches
	for len(r.left) > 0 {
		before := r.reporter.result.Counts
		err := r.round(ctx)
		if len(r.left) == 0 || lost.stopsRun(err, r.reporter.result.Counts != before) {
			return err
		}
		if err := r.narrow(ctx); err != nil {
			return err
		}
	}
	return nil
}

// round deletes in batches, until the snapshot is stale or the watch on it is lost.
func (r *orphanRun) round(ctx context.Context) error {
	r.guard.startRound(nil)
	ctx, stop, err := r.watch(ctx, prune.New(r.job.Snapshot, model.Policy{}))
	if err != nil {
		return err
	}
	defer stop()
	for batch := range slices.Chunk(r.left, r.job.Batch) {
		if err := r.deleteMeasured(ctx, batch); err != nil {
			return err
		}
		for _, blob := range batch {
			if r.guard.spared(blob.Digest) {
				r.spare(blob, recordedSince)
			}
		}
		r.left = r.left[len(batch):]
		if time.Now().After(r.staleAt) {
			break
		}
	}
	return nil
}

// finishJournal also ends the unfinished runs, whose pushes it has checked. If one
// has revisions to put back, they are all left to the next run that deletes images.
func (r *orphanRun) finishJournal(ctx context.Context) error {
	if err := r.pool.CheckLock(ctx); err != nil {
		return err
	}
	pending := slices.ContainsFunc(r.job.Unfinished, func(log *journal.Log) bool { return len(log.UnfinishedRemovals()) > 0 })
	for _, log := range r.job.Unfinished {
		switch {
		case pending && log.Path == r.job.Journal.Path():
			return nil // its end would be that run's too
		case pending:
		default:
			if err := log.MarkRecovered(r.job.Journal); err != nil {
				r.reporter.warn(model.StepBlobs, fmt.Errorf("cannot mark the unfinished run as recovered: %w", err))
			}
		}
	}
	return r.job.Journal.Finish()
}
