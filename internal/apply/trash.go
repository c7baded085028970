package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// trashRun is what a run has done to the trash.
type trashRun struct {
	store trash.Store
	// own holds the shards that this run has added, and recorded their revisions by stream.
	own      map[string]bool
	recorded map[model.StreamName]model.Removal
	// untagged counts the untagged images in those shards.
	untagged int
	// marked holds the images that this run has marked as being deleted.
	marked map[model.Digest]bool
	// outdated is set from a write to the trash until the cluster is read again.
	outdated bool
	// expiring is set once this run has taken an image out of the trash's streams.
	expiring bool
	// frozen is set after a failure. The trash then counts as unread, and all in it stays.
	frozen bool
	// uids holds the UID of each stream in the snapshot that was last indexed.
	indexed *model.Snapshot
	uids    map[model.StreamName]string
}

func newTrashRun(job Job, p *pool.Pool) trashRun {
	store := job.Trash
	store.Namespace.BeforeWrite, store.Namespace.Retry = p.CheckLock, job.Retry
	return trashRun{store: store, own: map[string]bool{}, marked: map[model.Digest]bool{}}
}

// moveToTrash records, lists and holds all that the review deletes, before any stream is edited.
func (r *run) moveToTrash(ctx context.Context, review *prune.Review, streams []model.StreamName) error {
	if !r.job.Snapshot.State.Trusted {
		return fmt.Errorf("the state namespace %s cannot be read or trusted now, so nothing was removed", r.trash.store.Namespace.Name)
	}
	removals, err := r.plannedRemovals(ctx, review, streams)
	if err != nil {
		return err
	}
	now := r.job.Snapshot.Taken.UTC()
	common := model.TrashEntry{User: r.job.Snapshot.Cluster.User, Trashed: now, Until: now.Add(time.Duration(r.job.Policy.Trash))}
	var entries []model.TrashEntry
	for _, removal := range removals {
		entries = append(entries, r.entriesFor(removal, common)...)
	}
	untagged := untaggedEntries(review, common)
	entries = append(entries, untagged...)
	if len(entries) == 0 {
		return nil
	}
	r.trash.outdated = true
	err = r.reporter.step(model.StepTrash, len(entries), func() error {
		return r.trash.store.Add(ctx, trash.Observe(r.job.Snapshot), entries, func(shard model.TrashShard) {
			r.trash.own[shard.Name] = true
			r.reporter.report(model.Event{Step: model.StepTrash, Kind: model.Deleted, Count: len(shard.Entries)})
		})
	})
	if err != nil {
		return fmt.Errorf("cannot move to the trash, so nothing was removed: %w", err)
	}
	r.trash.recorded = map[model.StreamName]model.Removal{}
	for _, removal := range removals {
		r.trash.recorded[removal.Stream] = removal
	}
	r.trash.untagged += len(untagged)
	r.reporter.result.TrashedUntil = common.Until
	return nil
}

// plannedRemovals reads each stream, since only a whole copy has its spec entries.
// A stream that cannot be read is left out, and so its edit is refused.
func (r *run) plannedRemovals(ctx context.Context, review *prune.Review, streams []model.StreamName) ([]model.Removal, error) {
	var removals []model.Removal
	err := pool.Each(ctx, r.pool, slices.Values(streams), func(name model.StreamName) error {
		err := withStream(ctx, r.pool, r.job.Cluster, name, func(_ context.Context, _ Streams, stream model.StreamCopy) error {
			removal := review.Edit(stream.Stream)
			r.mu.Lock()
			defer r.mu.Unlock()
			removals = append(removals, removal)
			return nil
		})
		if err == nil || ctx.Err() != nil || errors.Is(err, model.ErrNotFound) {
			return nil
		}
		r.reporter.warn(model.StepTrash, fmt.Errorf("cannot read image stream %s, so nothing of it moves to the trash: %w", name, err))
		if errors.Is(err, model.ErrForbidden) {
			return nil // the other streams may need fewer rights
		}
		return err
	})
	slices.SortFunc(removals, func(a, b model.Removal) int { return a.Stream.Compare(b.Stream) })
	return removals, err
}

// withContent leaves out the revisions whose Image is gone, which nothing can bring back.
func withContent(removal model.Removal) model.Removal {
	return removal.Where(func(t model.Tag, position int) bool {
		return !slices.Contains(removal.Imageless, t.Revisions[position].Digest)
	})
}

func (r *run) entriesFor(removal model.Removal, common model.TrashEntry) (entries []model.TrashEntry) {
	removal = withContent(removal)
	common.Stream, common.UID = removal.Stream, removal.UID
	for _, t := range removal.Tags {
		for _, position := range t.Removed {
			entry := common
			entry.Before, entry.Position, entry.Digest = &t.Before, position, t.Before.Revisions[position].Digest
			entries = append(entries, entry)
		}
	}
	for i, why := range r.job.Journal.Reasons(removal) {
		entries[i].Reason = why.Message
	}
	return entries
}

// untaggedEntries returns the untagged images that the review deletes, unless the trash has them.
func untaggedEntries(review *prune.Review, common model.TrashEntry) (entries []model.TrashEntry) {
	inTrash := map[model.Digest]bool{}
	for _, item := range review.Trash() {
		inTrash[item.Digest] = inTrash[item.Digest] || item.Status != model.TrashReturned
	}
	common.Reason = "no stream listed it"
	for e := prune.Entry(review.Summary().Revisions); int(e) < review.Len(); e++ {
		if row := review.Row(e); row.Verdict == model.VerdictDelete && !inTrash[row.Digest] {
			entry := common
			entry.Stream, entry.Digest = row.Stream, row.Digest
			entries = append(entries, entry)
		}
	}
	return entries
}

var errNotInTrash = errors.New("it was not moved to the trash as it is now")

// requireTrashed refuses an edit that would remove anything which the trash has not recorded.
func (r *run) requireTrashed(removal model.Removal) error {
	if r.job.Policy.Trash == 0 {
		return nil
	}
	recorded := r.trash.recorded[removal.Stream]
	tags := make(map[string]model.TagRemoval, len(recorded.Tags))
	for _, t := range recorded.Tags {
		tags[t.Before.Name] = t
	}
	for _, t := range withContent(removal).Tags {
		known := tags[t.Before.Name]
		if spec := t.Before.Spec; recorded.UID != removal.UID || spec != nil && (known.Before.Spec == nil || known.Before.Spec.From != spec.From) {
			return errNotInTrash
		}
		for _, position := range t.Removed {
			if !slices.ContainsFunc(known.Removed, func(at int) bool { return known.Before.Revisions[at].Is(t.Before.Revisions[position]) }) {
				return errNotInTrash
			}
		}
	}
	return nil
}
