package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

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
	all := review.Trash()
	selected, err := request.Select(slices.Clone(all))
	if err != nil {
		return err
	}
	selected = r.withLastImages(review, all, selected)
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

// withLastImages adds the revision that a removed tag named last to any other of
// that tag. Without it the tag would come back naming an older image.
func (r *run) withLastImages(review *prune.Review, all, selected []model.Trashed) []model.Trashed {
	type tagKey struct {
		stream   model.StreamName
		uid, tag string
	}
	last := map[tagKey]model.Trashed{}
	for _, item := range all {
		if item.Before != nil && item.Position == 0 {
			last[tagKey{item.Stream, item.UID, item.Tag()}] = item
		}
	}
	for _, stream := range r.job.Snapshot.Streams {
		for _, tag := range stream.Tags {
			if len(tag.Revisions) > 0 {
				delete(last, tagKey{stream.Name, stream.UID, tag.Name})
			}
		}
	}
	wanted := map[*model.TrashEntry]bool{}
	for _, item := range selected {
		wanted[item.TrashEntry] = true
		if newest, gone := last[tagKey{item.Stream, item.UID, item.Tag()}]; gone && r.whyNotRestorable(review, newest) == "" {
			wanted[newest.TrashEntry] = true
		}
	}
	return slices.DeleteFunc(all, func(item model.Trashed) bool { return !wanted[item.TrashEntry] })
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
