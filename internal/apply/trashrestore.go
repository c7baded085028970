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
	for _, key := range slices.Backward(order) {
		if ctx.Err() != nil {
			break
		}
		var shard model.TrashShard
		for _, item := range parts[key] {
			shard.Entries = append(shard.Entries, *item.TrashEntry)
		}
		if _, err := writeBack(context.WithoutCancel(ctx), r.pool, r.job.Cluster, shard.Removals()[0]); err != nil {
			failures = append(failures, fmt.Errorf("cannot put back the revisions of %s: %w", key.stream, err))
			continue
		}
		for _, item := range parts[key] {
			done(item)
		}
	}
	return errors.Join(append(failures, context.Cause(ctx))...)
}

// TrashRestoration is one request to take revisions out of the trash.
type TrashRestoration struct {
	// Select chooses among all the entries.
	Select func([]model.Trashed) ([]model.Trashed, error)
	// Confirm is false for a dry run.
	Confirm bool
	// Restored is told of each entry that has come back, or would.
	Restored func(model.Trashed)
}

// RestoreTrash needs a job's CatchUp, Cluster, Trash and Emit, and with Confirm
// its Lock. It fails if a selected revision was refused.
func RestoreTrash(ctx context.Context, job Job, request TrashRestoration) (model.Result, error) {
	job.Policy = model.DefaultPolicy()
	job.Policy.UntagOnly = true // nothing expires here, where not every user was read
	r := newRun(job)
	err := r.pool.UnderLock(ctx, job.Lock, func(ctx context.Context) error { return r.restoreTrash(ctx, request) })
	if failed := r.reporter.result.Failed; err == nil && len(failed) > 0 {
		err = failed[0].Err
	}
	return r.reporter.result, err
}

func (r *run) restoreTrash(ctx context.Context, request TrashRestoration) error {
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	review := prune.New(r.job.Snapshot, r.job.Policy)
	selected, err := request.Select(review.Trash())
	if err != nil {
		return err
	}
	var chosen []model.Trashed
	var refused []error
	hasRevision := slices.ContainsFunc(selected, func(item model.Trashed) bool { return item.Before != nil })
	for _, item := range selected {
		switch problem := r.whyNotRestorable(review, item); {
		case problem == "":
			chosen = append(chosen, item)
		case item.Before != nil || !hasRevision: // a stream's name also matches its untagged images
			refused = append(refused, fmt.Errorf("cannot restore %s: %s", trashedName(*item.TrashEntry), problem))
		}
	}
	if !request.Confirm || len(chosen) == 0 {
		for _, item := range chosen {
			request.Restored(item)
		}
		return errors.Join(refused...)
	}
	refused = append(refused, r.writeBackTrash(ctx, chosen, request.Restored))
	return errors.Join(append(refused, r.tidyAfterRestore(ctx))...)
}

// tidyAfterRestore brings back the signatures of what was restored, and drops the entries.
func (r *run) tidyAfterRestore(ctx context.Context) error {
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	if err := r.putBackNeededTrash(ctx); err != nil {
		return err
	}
	return r.tidyTrash(ctx, prune.New(r.job.Snapshot, r.job.Policy), nil)
}
