package apply

import (
	"context"
	"fmt"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// damage tells why an image can no longer be pulled, or returns "".
func damage(review *prune.Review, digest model.Digest, deletes *ledger) string {
	if digest.IsZero() {
		return ""
	}
	if review.Image(digest) == nil {
		return "its image is gone"
	}
	for _, needed := range review.Needs(digest) {
		if deletes.has(needed, blobMaybeGone) {
			return "it has lost the blob " + needed.Short()
		}
		if deletes.has(needed, imageSent) && review.Image(needed) == nil {
			return "the index has lost its image " + needed.Short()
		}
	}
	return ""
}

func revisionName(stream model.StreamName, t model.Tag, position int) string {
	return fmt.Sprintf("%s:%s@%s", stream, t.Name, t.Revisions[position].Digest.Short())
}

// putBack restores needed revisions, but never one that could not be pulled. It
// goes on when ctx has ended, since something is failing to pull until then.
func (r *run) putBack(ctx context.Context, review *prune.Review, needed []model.Removal) (restored int, complete bool) {
	if len(needed) > 0 {
		r.trustListed(review)
	}
	complete = true
	streams := newRestorer(r.pool, r.job.Cluster)
	for _, removal := range needed {
		removal = r.undamaged(removal, func(digest model.Digest) string { return damage(review, digest, r.guard.deletes) })
		if removal.Len() == 0 {
			continue
		}
		r.job.Journal.Append(journal.Record{Step: journal.StepPutBack, Removal: &removal})
		n, err := streams.restore(context.WithoutCancel(ctx), removal)
		if pool.Fenced(err) {
			return restored, false
		}
		if err != nil {
			complete = false
			r.reporter.fail(model.StepCatchUpAgain, "stream "+removal.Stream.String(),
				fmt.Errorf("cannot put back the revisions of %s that came into use; the next run tries again: %w", removal.Stream, err))
			continue
		}
		restored += n
	}
	return restored, complete
}

// putBackOwn puts back those of this run's removals that have come into use, and
// reviews what is free to go.
func (r *run) putBackOwn(ctx context.Context) *prune.Review {
	review, needed := r.job.Approval.Settle(r.job.Snapshot, r.job.Policy, r.removals)
	restored, complete := r.putBack(ctx, review, needed)
	if !complete {
		r.putBackPending = true
	}
	r.reporter.result.Counts.Revisions = max(0, r.reporter.result.Counts.Revisions-restored)
	r.reporter.spare(model.StepCatchUpAgain, review.Spared())
	return review
}

// undamaged returns the revisions that can still be pulled, and reports each other one once.
func (r *run) undamaged(removal model.Removal, damageOf func(model.Digest) string) model.Removal {
	return removal.Where(func(t model.Tag, position int) bool {
		lost := damageOf(t.Revisions[position].Digest)
		name := revisionName(removal.Stream, t, position)
		if lost != "" && !r.reportedLost[name] {
			r.reportedLost[name] = true
			// Another revision may serve its user, so this alone is no failure.
			r.reporter.warn(model.StepCatchUpAgain, fmt.Errorf("%s came into use after it was removed, and cannot be put back: %s; `prune-review audit` lists the workloads that cannot pull", name, lost))
		}
		return lost == ""
	})
}

// trustListed takes blobMaybeGone off the blobs of listed revisions: they were pushed again.
func (r *run) trustListed(review *prune.Review) {
	if !r.guard.deletes.hasAny(blobMaybeGone) {
		return
	}
	for _, s := range r.job.Snapshot.Streams {
		if s.Name.Namespace == r.job.Snapshot.State.Namespace {
			continue // the trash lists an untagged image as it found it
		}
		for _, t := range s.Tags {
			for _, revision := range t.Revisions {
				for _, digest := range review.Needs(revision.Digest) {
					r.guard.deletes.unset(digest, blobMaybeGone)
				}
			}
		}
	}
}
