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
	err := r.pool.UnderLock(ctx, r.Lock, r.putBackAfterFailure)
	return r.result, err
}

// recoverUnfinished does the putting back that unfinished runs did not get to,
// and ends their journals.
func (r *run) recoverUnfinished(ctx context.Context) error {
	if r.recovered {
		return nil
	}
	r.checkEarlierPushes()
	for _, log := range r.Unfinished {
		restored, err := r.putBackFor(ctx, log)
		if err != nil {
			// What it should have listed again must not be deleted in the meantime.
			return err
		}
		if err := r.pool.CheckLock(ctx); err != nil {
			return err
		}
		if err := log.MarkRecovered(r.Journal); err != nil {
			r.warn(model.StepCatchUp, fmt.Errorf("cannot mark the unfinished run as recovered: %w", err))
		}
		if restored > 0 {
			if err := r.catchUp(ctx); err != nil {
				return err
			}
		}
	}
	// What this run removes is listed now, and so is whole.
	clear(r.guard.doubtful)
	r.recovered = true
	return nil
}

func (r *run) putBackFor(ctx context.Context, log *journal.Log) (restored int, err error) {
	for _, other := range r.Unfinished {
		for _, digest := range other.UnfinishedBlobs() {
			r.guard.doubtful[digest] = true
		}
	}
	protect := model.Policy{KeepYoungerThan: r.Policy.KeepYoungerThan, Pins: r.Policy.Pins}
	removals := log.UnfinishedRemovals()
	review, needed := prune.ApproveRemovals(removals).Settle(r.Snapshot, protect, removals)
	restored, complete := r.putBack(ctx, review, r.stillStored(ctx, log, review, needed))
	if restored > 0 {
		r.warn(model.StepCatchUp, fmt.Errorf("put back %d revision(s) that an unfinished run had removed and that are needed (%s)", restored, log.Path))
	}
	if !complete {
		return restored, fmt.Errorf("cannot recover the unfinished run in %s, so nothing was deleted", log.Path)
	}
	r.returnLostSpecs(ctx, removals)
	return restored, nil
}

// stillStored leaves out what the registry no longer serves. A run on another
// machine may have begun to delete it since, and its journal is not here.
func (r *run) stillStored(ctx context.Context, log *journal.Log, review *prune.Review, needed []model.Removal) (stored []model.Removal) {
	if r.HasBlob == nil {
		return needed
	}
	check := blobCheck{
		Restoration: Restoration{Log: log, Others: r.Unfinished, Snapshot: r.Snapshot, HasBlob: r.HasBlob, Tuning: r.Tuning},
		review:      review, answers: map[blobPlace]answer{},
	}
	check.readLogs()
	clear(check.deleted) // putBack knows which of these were pushed again
	for _, removal := range needed {
		stored = append(stored, r.undamaged(removal, func(digest model.Digest) string { return check.damage(ctx, removal.Stream, digest) }))
	}
	return stored
}

// putBackAfterFailure puts back what is seen to be needed, even if not every
// user can be read. It ends no journal, so the next run looks again.
func (r *run) putBackAfterFailure(ctx context.Context) error {
	recovering := !r.recovered && len(r.Unfinished) > 0
	if ctx.Err() != nil || !recovering && !r.unchecked {
		return nil
	}
	complete := r.partial == nil && r.catchUp(ctx) == nil
	if !complete {
		if r.partial == nil {
			return nil // not even the streams can be read
		}
		r.Snapshot = r.partial
		_ = r.readPins() // the pins that were read before still hold
	}
	var failures []error
	if recovering {
		for _, log := range r.Unfinished {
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
func (r *run) returnLostSpecs(ctx context.Context, removals []model.Removal) {
	for _, removal := range removals {
		if !slices.ContainsFunc(removal.Tags, func(t model.TagRemoval) bool { return t.Before.Spec != nil }) {
			continue
		}
		i := slices.IndexFunc(r.Snapshot.Streams, func(s model.Stream) bool { return s.Name == removal.Stream && s.UID == removal.UID })
		if i < 0 {
			continue
		}
		specs := map[string]model.Tag{}
		for _, t := range removal.Tags {
			if now := r.Snapshot.Streams[i].Tag(t.Before.Name); t.Before.Spec != nil && now != nil && now.Spec == nil {
				specs[now.Name] = t.Before
			}
		}
		if len(specs) > 0 {
			r.returnSpecs(ctx, removal.Stream, specs)
		}
	}
}
