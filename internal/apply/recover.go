package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Recover is for a job that may not delete. It puts back what unfinished runs
// removed and is seen to be needed. It needs no Approval and no Journal.
func Recover(ctx context.Context, job Job) (model.Result, error) {
	r := newRun(job)
	err := r.pool.UnderLock(ctx, r.job.Lock, r.putBackAfterFailure)
	return r.reporter.result, err
}

// recoverUnfinished does the putting back that unfinished runs did not get to,
// and ends their journals.
func (r *run) recoverUnfinished(ctx context.Context) error {
	if r.recovered {
		return nil
	}
	r.checkEarlierPushes()
	for _, log := range r.job.Unfinished {
		restored, err := r.putBackFor(ctx, log)
		if err != nil {
			// Stop, or this run would delete the content of what was not put back.
			return err
		}
		if err := r.pool.CheckLock(ctx); err != nil {
			return err
		}
		if err := log.MarkRecovered(r.job.Journal); err != nil {
			r.reporter.warn(model.StepCatchUp, fmt.Errorf("cannot mark the unfinished run as recovered: %w", err))
		}
		if restored > 0 {
			if err := r.catchUp(ctx); err != nil {
				return err
			}
		}
	}
	// What this run removes is listed now, so it has all its blobs.
	r.guard.deletes.unsetAll(blobMaybeGone)
	r.recovered = true
	return nil
}

func (r *run) putBackFor(ctx context.Context, log *journal.Log) (restored int, err error) {
	for _, other := range r.job.Unfinished {
		for _, digest := range other.UnfinishedBlobs() {
			r.guard.deletes.set(digest, blobMaybeGone)
		}
	}
	protect := model.Policy{KeepYoungerThan: r.job.Policy.KeepYoungerThan, Pins: r.job.Policy.Pins}
	removals := log.UnfinishedRemovals()
	review, needed := prune.ApproveRemovals(removals).Settle(r.job.Snapshot, protect, removals)
	restored, complete := r.putBack(ctx, review, r.stillStored(ctx, review, needed))
	if restored > 0 {
		r.reporter.warn(model.StepCatchUp, fmt.Errorf("put back %d revision(s) that an unfinished run had removed and that are needed (%s)", restored, log.Path))
	}
	if !complete {
		return restored, fmt.Errorf("cannot recover the unfinished run in %s, so nothing was deleted", log.Path)
	}
	r.returnLostSpecs(ctx, removals)
	return restored, nil
}

// stillStored leaves out what the registry no longer serves. A run on another
// machine may have begun to delete it since, and its journal is not here.
func (r *run) stillStored(ctx context.Context, review *prune.Review, needed []model.Removal) (stored []model.Removal) {
	if r.job.HasBlob == nil {
		return needed
	}
	check := newBlobCheck(review, r.job.Unfinished, r.job.HasBlob, r.job.Retry)
	clear(check.deleted) // putBack knows which of these were pushed again
	for _, removal := range needed {
		stored = append(stored, r.undamaged(removal, func(digest model.Digest) string { return check.damage(ctx, removal.Stream, digest) }))
	}
	return stored
}

// putBackAfterFailure puts back what is seen to be needed, even if not every
// user can be read. It ends no journal, so the next run looks again.
func (r *run) putBackAfterFailure(ctx context.Context) error {
	recovering := !r.recovered && len(r.job.Unfinished) > 0
	if ctx.Err() != nil || !recovering && !r.unchecked {
		return nil
	}
	complete := r.partial == nil && r.catchUp(ctx) == nil
	if !complete {
		if r.partial == nil {
			return nil // not even the streams can be read
		}
		r.job.Snapshot = r.partial
		_ = r.readPins() // the pins that were read before still hold
	}
	var failures []error
	if recovering {
		for _, log := range r.job.Unfinished {
			_, err := r.putBackFor(ctx, log)
			failures = append(failures, err)
		}
	} else {
		r.putBackOwn(ctx)
		r.unchecked = !complete
	}
	return errors.Join(failures...)
}

// returnLostSpecs is for a run that stopped between a stream's two writes. Its tags
// are still listed, and would stay without their spec entries if they are now kept.
func (r *run) returnLostSpecs(ctx context.Context, removals []model.Removal) (complete bool) {
	complete = true
	for _, removal := range removals {
		if !slices.ContainsFunc(removal.Tags, func(t model.TagRemoval) bool { return t.Before.Spec != nil }) {
			continue
		}
		i := slices.IndexFunc(r.job.Snapshot.Streams, func(s model.Stream) bool { return s.Name == removal.Stream && s.UID == removal.UID })
		if i < 0 {
			continue
		}
		specs := map[string]model.Tag{}
		for _, t := range removal.Tags {
			if now := r.job.Snapshot.Streams[i].Tag(t.Before.Name); t.Before.Spec != nil && now != nil && now.Spec == nil {
				specs[now.Name] = t.Before
			}
		}
		if len(specs) > 0 && !r.returnSpecs(ctx, removal.Stream, specs) {
			complete = false
		}
	}
	return complete
}
