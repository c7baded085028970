package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// putBackNeededTrash puts back what earlier runs moved to the trash and something
// now names. It catches up if it has written anything.
func (r *run) putBackNeededTrash(ctx context.Context) error {
	needed := prune.NeededInTrash(r.job.Snapshot, r.job.Policy)
	if len(needed) == 0 {
		return nil
	}
	review := prune.New(r.job.Snapshot, r.job.Policy)
	var chosen []model.Trashed
	for _, item := range review.Trash() {
		_, isNeeded := needed[item.TrashEntry]
		// The approval decides on this run's own removals: it may have overruled a mention.
		if !isNeeded || r.trash.own[item.Shard] || r.job.Policy.Namespace != "" && r.job.Policy.Namespace != item.Stream.Namespace {
			continue
		}
		name, problem := trashedName(*item.TrashEntry), r.whyNotRestorable(review, item)
		if problem == "" {
			chosen = append(chosen, item)
		} else if !r.reportedLost[name] {
			r.reportedLost[name] = true
			r.reporter.warn(model.StepCatchUp, fmt.Errorf("%s is needed (%s), and cannot come back from the trash: %s", name, text.Reason(needed[item.TrashEntry]), problem))
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	err := r.writeBackTrash(ctx, chosen, func(item model.Trashed) {
		r.reporter.warn(model.StepCatchUp, fmt.Errorf("put back %s from the trash: %s", trashedName(*item.TrashEntry), text.Reason(needed[item.TrashEntry])))
	})
	if err := r.freezeTrashAfter(ctx, err); err != nil {
		return err
	}
	return r.catchUp(ctx)
}

// whyNotRestorable returns "" for an entry that can come back whole.
func (r *run) whyNotRestorable(review *prune.Review, item model.Trashed) string {
	switch {
	case item.Before == nil:
		return "it had no tag; to keep it, tag it with `oc tag " + r.job.Snapshot.State.Namespace + "/" + item.Shard + "@" + item.Digest.String() + " NAMESPACE/STREAM:TAG`"
	case r.trash.streamUIDs(r.job.Snapshot)[item.Stream] != item.UID:
		return "its stream was deleted"
	case item.Deleting && !r.trash.marked[item.Digest]:
		return "an earlier run has begun to delete it"
	}
	return damage(review, item.Digest, r.guard.deletes)
}

// streamUIDs indexes the latest snapshot.
func (t *trashRun) streamUIDs(snapshot *model.Snapshot) map[model.StreamName]string {
	if t.indexed != snapshot {
		t.indexed, t.uids = snapshot, make(map[model.StreamName]string, len(snapshot.Streams))
		for _, s := range snapshot.Streams {
			t.uids[s.Name] = s.UID
		}
	}
	return t.uids
}

// writeBackTrash puts entries back, the last removed first. It goes on when ctx
// has ended only to finish a stream, whose two writes belong together.
func (r *run) writeBackTrash(ctx context.Context, items []model.Trashed, done func(model.Trashed)) error {
	type part struct {
		shard  string
		stream model.StreamName
	}
	var order []part
	parts := map[part][]model.Trashed{}
	for _, item := range items {
		key := part{item.Shard, item.Stream}
		if parts[key] == nil {
			order = append(order, key)
		}
		parts[key] = append(parts[key], item)
	}
	var failures []error
	streams := newRestorer(r.pool, r.job.Cluster)
	for _, key := range slices.Backward(order) {
		if ctx.Err() != nil {
			break
		}
		var shard model.TrashShard
		for _, item := range parts[key] {
			shard.Entries = append(shard.Entries, *item.TrashEntry)
		}
		if _, err := streams.restore(context.WithoutCancel(ctx), shard.Removals()[0]); err != nil {
			failures = append(failures, fmt.Errorf("cannot put back the revisions of %s: %w", key.stream, err))
			continue
		}
		for _, item := range parts[key] {
			done(item)
		}
	}
	return errors.Join(append(failures, context.Cause(ctx))...)
}
