package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// readCluster reads the cluster and the pins. It returns what it could read, even with an error.
func (r *run) readCluster(ctx context.Context) (*model.Snapshot, error) {
	snapshot, err := r.job.CatchUp(ctx, r.job.Snapshot)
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
	snapshot, err := r.readCluster(ctx)
	// If the lock lapsed during the reading, the snapshot may be out of date.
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
	r.job.Snapshot, r.staleAt = r.withoutFrozenTrash(snapshot), time.Now().Round(0) // the wall clock counts a sleep too
	r.trash.outdated = false
	if r.job.Stale > 0 {
		// On the largest clusters, spend at most a fifth of the time catching up.
		r.staleAt = r.staleAt.Add(max(r.job.Stale, 4*time.Since(started)))
	}
	return nil
}

func (r *run) readPins() error {
	if r.job.Pins == nil {
		return nil
	}
	pins, err := r.job.Pins()
	if err != nil {
		return err
	}
	r.job.Policy.Pins = slices.Concat(r.reviewedPins, pins)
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
	if err := r.putBackNeededTrash(ctx); err != nil {
		return nil, err
	}
	review := r.job.Approval.Narrow(r.job.Snapshot, r.job.Policy)
	r.reporter.spare(model.StepCatchUp, review.Spared())
	return review, nil
}

// recheck puts back the removed revisions that have come into use, and reviews
// what is free to go.
func (r *run) recheck(ctx context.Context, readAgain bool) (*prune.Review, error) {
	for range maxConflicts {
		if readAgain || r.trash.outdated {
			if err := r.catchUp(ctx); err != nil {
				return nil, err
			}
			if err := r.recheckTrash(ctx); err != nil {
				return nil, err
			}
		}
		review := r.putBackOwn(ctx)
		r.unchecked = false
		// A snapshot in which the trash lists an image would hide a new tag of it from the watch.
		if err := r.freezeTrashAfter(ctx, r.unlistExpired(ctx, review)); err != nil || !r.trash.outdated {
			return review, errors.Join(err, r.job.Journal.Err())
		}
	}
	return nil, errors.New("the trash's streams go on listing what has expired\nrun again to finish")
}

// recheckTrash costs a review, so it looks only when something is about to leave the trash.
func (r *run) recheckTrash(ctx context.Context) error {
	if !r.trash.expiring {
		return nil
	}
	return r.putBackNeededTrash(ctx)
}
