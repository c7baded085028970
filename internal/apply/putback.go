package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var errStreamReplaced = errors.New("the stream was deleted and made anew")

// writeBack puts a removal's missing revisions back, and returns their number.
// The status goes first: a spec entry that names a digest needs it to be listed.
func writeBack(ctx context.Context, p *pool, streams Streams, removal model.Removal) (restored int, err error) {
	// The spec entries are chosen while the revisions are still missing.
	specs := map[string]*model.SpecTag{}
	err = withStream(ctx, p, streams, removal.Stream, func(ctx context.Context, stream model.StreamCopy) (err error) {
		if stream.UID != removal.UID {
			return errStreamReplaced
		}
		if missing := prune.Missing(stream.Stream, removal).Len(); missing > 0 {
			want := prune.PutBack(stream.Stream, removal)
			for i, t := range want {
				if i >= len(stream.Tags) || stream.Tags[i].Spec == nil {
					specs[t.Name] = t.Spec
				}
			}
			restored = missing
			if stream, err = streams.UpdateStatus(ctx, stream, want); err != nil {
				return err
			}
		}
		want := slices.Clone(stream.Tags)
		for i, t := range want {
			if t.Spec == nil {
				want[i].Spec = specs[t.Name]
			}
		}
		if specsDiffer(stream.Tags, want) {
			_, err = streams.UpdateSpec(ctx, stream, want)
		}
		return err
	})
	return restored, err
}

// damage tells why an image can no longer be pulled, or returns "".
func damage(review *prune.Review, digest model.Digest, deleted map[model.Digest]bool) string {
	if digest.IsZero() {
		return ""
	}
	if review.Image(digest) == nil {
		return "its image is gone"
	}
	for _, needed := range review.Needs(digest) {
		if deleted[needed] {
			return "it has lost the blob " + needed.Short()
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
	for _, removal := range needed {
		removal = removal.Where(func(t model.Tag, position int) bool {
			digest := t.Revisions[position].Digest
			lost := damage(review, digest, r.guard.doubtful)
			if name := revisionName(removal.Stream, t, position); lost != "" && !r.mourned[name] {
				r.mourned[name] = true
				// Another revision may serve its user, so this alone is no failure.
				r.warn(model.StepCatchUpAgain, fmt.Errorf("%s came into use after it was removed, and cannot be put back: %s; `prune-review audit` lists the users that cannot pull", name, lost))
			}
			return lost == ""
		})
		if removal.Len() == 0 {
			continue
		}
		r.Journal.note(record{Step: stepPutBack, Removal: &removal})
		n, err := writeBack(context.WithoutCancel(ctx), r.pool, r.Cluster, removal)
		if err != nil {
			complete = false
			r.fail(model.StepCatchUpAgain, "stream "+removal.Stream.String(),
				fmt.Errorf("cannot put back the revisions of %s that came into use; the next run tries again: %w", removal.Stream, err))
			continue
		}
		restored += n
	}
	return restored, complete
}

// trustListed lifts the doubt from what a stream lists: it was pushed again.
func (r *run) trustListed(review *prune.Review) {
	if len(r.guard.doubtful) == 0 {
		return
	}
	for _, s := range r.Snapshot.Streams {
		for _, t := range s.Tags {
			for _, revision := range t.Revisions {
				for _, digest := range review.Needs(revision.Digest) {
					delete(r.guard.doubtful, digest)
				}
			}
		}
	}
}

// mend does the putting back that unfinished runs did not get to.
func (r *run) mend(ctx context.Context) error {
	protect := model.Policy{KeepYoungerThan: r.Policy.KeepYoungerThan, Pins: r.Policy.Pins}
	for _, log := range r.Unfinished {
		for _, digest := range log.blobs[log.settledBlobs:] {
			r.guard.doubtful[digest] = true
		}
	}
	for _, log := range r.Unfinished {
		removals := log.removals[log.settledRemovals:]
		review, needed := prune.ApproveRemovals(removals).Settle(r.Snapshot, protect, removals)
		restored, complete := r.putBack(ctx, review, needed)
		if !complete {
			// What it should have listed again must not be deleted in the meantime.
			return fmt.Errorf("cannot mend the unfinished run in %s, so nothing was deleted", log.path)
		}
		r.mendSpecs(ctx, removals)
		if err := log.finish(r.Journal); err != nil {
			r.warn(model.StepCatchUp, fmt.Errorf("cannot mark the unfinished run as mended: %w", err))
		}
		if restored > 0 {
			r.warn(model.StepCatchUp, fmt.Errorf("put back %d revision(s) that an unfinished run had removed and that are needed (%s)", restored, log.path))
			if err := r.catchUp(ctx); err != nil {
				return err
			}
		}
	}
	// What this run removes is listed now, and so is whole.
	clear(r.guard.doubtful)
	return nil
}

// mendSpecs is for a run that ended between a stream's two writes. Its tags are
// still listed, and would stay without their spec entries if they are now kept.
func (r *run) mendSpecs(ctx context.Context, removals []model.Removal) {
	streams := map[model.StreamName]*model.Stream{}
	for i, s := range r.Snapshot.Streams {
		streams[s.Name] = &r.Snapshot.Streams[i]
	}
	for _, removal := range removals {
		s, specs := streams[removal.Stream], map[string]model.Tag{}
		if s == nil || s.UID != removal.UID {
			continue
		}
		for _, t := range removal.Tags {
			if now := s.Tag(t.Before.Name); t.Before.Spec != nil && now != nil && now.Spec == nil {
				specs[now.Name] = t.Before
			}
		}
		if len(specs) > 0 {
			r.returnSpecs(ctx, s.Name, specs)
		}
	}
}
