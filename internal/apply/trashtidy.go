package apply

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// tidyTrash completes or undoes what earlier runs left half done. It drops the
// entries that keep nothing any more, and protects the others, except the images that are going.
func (r *run) tidyTrash(ctx context.Context, review *prune.Review, going []model.ImageWork) error {
	kept := map[string][]model.TrashEntry{}
	returned := map[string][]model.TrashEntry{}
	for _, item := range review.Trash() {
		entry := *item.TrashEntry
		switch item.Status {
		case model.TrashReturned:
			returned[item.Shard] = append(returned[item.Shard], entry)
		case model.TrashGone:
			if !entry.ExpiredAt(r.job.Snapshot.Taken) {
				r.reporter.warn(model.StepCatchUp, fmt.Errorf("%s was in the trash, but something else has deleted its image", trashedName(entry)))
			}
		case model.TrashReleased:
		default:
			if r.trash.marked[entry.Digest] && damage(review, entry.Digest, r.guard.deletes) == "" {
				entry.Deleting = false // it was spared before it lost anything
			}
			kept[item.Shard] = append(kept[item.Shard], entry)
		}
	}
	seen, digests := trash.Observe(r.job.Snapshot), r.inTrash(going)
	for _, shard := range r.job.Snapshot.State.Trash {
		// A run that stopped between a stream's two writes left the tag without its spec entry.
		if !r.returnLostSpecs(ctx, model.TrashShard{Entries: returned[shard.Name]}.Removals()) {
			return errors.New("the trash keeps a spec entry that could not be put back")
		}
		changed, err := r.trash.store.Update(ctx, seen, shard, kept[shard.Name], digests)
		r.trash.outdated = r.trash.outdated || changed
		if err != nil {
			return err
		}
	}
	return nil
}

// inTrash returns those of the images that the trash has.
func (r *run) inTrash(images []model.ImageWork) map[model.Digest]bool {
	all := make(map[model.Digest]bool, len(images))
	for _, image := range images {
		all[image.Digest] = true
	}
	found := map[model.Digest]bool{}
	for _, shard := range r.job.Snapshot.State.Trash {
		for _, entry := range shard.Entries {
			if all[entry.Digest] {
				found[entry.Digest] = true
			}
		}
	}
	r.trash.expiring = r.trash.expiring || len(found) > 0
	return found
}

// unlistExpired takes the images that are going out of the trash's streams:
// nothing may list an image when its blobs go.
func (r *run) unlistExpired(ctx context.Context, review *prune.Review) error {
	if len(r.job.Snapshot.State.Trash) == 0 {
		return nil
	}
	seen, going := trash.Observe(r.job.Snapshot), r.inTrash(review.Work().Images)
	for _, shard := range r.job.Snapshot.State.Trash {
		changed, err := r.trash.store.Unlist(ctx, seen, shard.Name, going)
		r.trash.outdated = r.trash.outdated || changed
		if err != nil {
			return err
		}
	}
	return nil
}

// markDeleting comes before the first blob, because a run on another machine
// does not have this one's journal.
func (r *run) markDeleting(ctx context.Context, images []model.ImageWork) error {
	going := r.inTrash(images)
	for _, shard := range r.job.Snapshot.State.Trash {
		for _, entry := range shard.Entries {
			if going[entry.Digest] && !entry.Deleting {
				r.trash.marked[entry.Digest] = true
			}
		}
		if err := r.trash.store.MarkDeleting(ctx, shard, going); err != nil {
			return err
		}
	}
	return nil
}

// finishTrash drops the entries of the images that this run has deleted.
func (r *run) finishTrash(ctx context.Context) error {
	if !r.trash.expiring || r.trash.frozen {
		return nil
	}
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	if err := r.putBackNeededTrash(ctx); err != nil {
		return err
	}
	return r.freezeTrashAfter(ctx, r.tidyTrash(ctx, r.job.Approval.Narrow(r.job.Snapshot, r.job.Policy), nil))
}

// freezeTrashAfter lets a run do the rest of its work when the trash cannot be
// changed. It returns the error only if that ends the run anyway.
func (r *run) freezeTrashAfter(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil || pool.Fenced(err) {
		return err
	}
	r.trash.frozen, r.trash.outdated = true, true
	r.reporter.fail(model.StepTrash, "the trash", fmt.Errorf("nothing more leaves the trash in this run: %w", err))
	return nil
}

// withoutFrozenTrash returns a snapshot in which a frozen trash is only locked streams and workloads.
func (r *run) withoutFrozenTrash(snapshot *model.Snapshot) *model.Snapshot {
	if !r.trash.frozen {
		return snapshot
	}
	unread := *snapshot
	unread.State.Trash = nil
	return &unread
}

func trashedName(entry model.TrashEntry) string {
	if entry.Stream == (model.StreamName{}) {
		return "image " + entry.Digest.Short()
	}
	return entry.OldName() + "@" + entry.Digest.Short()
}
