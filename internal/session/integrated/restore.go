package integrated

import (
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// Restore is one request to put back what a journal's runs removed.
type Restore struct {
	// Log is what the journal at Path held at the start.
	Log  *journal.Log
	Path string
	// Entries, unless it is nil, are all that may come back.
	Entries []history.Entry
	// Refs, if there are any, name all that may come back.
	Refs trash.Refs
	// Confirm is false for a dry run, which takes no lock.
	Confirm bool

	Progress func(model.KindStatus)
	// Emit is told of the wait for the lock, and of its warnings.
	Emit func(model.Event)
	// Checked is told what can come back, before anything does.
	Checked func(apply.Restorable)
	// Restored is told of each removal that has come back, or would.
	Restored func(model.Removal)
}

// Restore fails if any revision was refused.
func (r *Registry) Restore(ctx context.Context, request Restore) error {
	if err := session.RequireCluster(request.Path, request.Log.Cluster, r.Client.Cluster()); err != nil {
		return err
	}
	if !request.Confirm {
		return r.restoreTo(ctx, nil, request)
	}
	lock, _, err := r.lock(ctx, r.Client.Cluster(), request.Emit)
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	// The run that held the lock may have added to the journal.
	if !input.NotAFile(request.Path) {
		request.Log, err = journal.Read(request.Path)
	}
	if err != nil {
		return err
	}
	return apply.UnderLock(ctx, lock, r.Client, func(ctx context.Context, streams apply.Streams) error {
		return r.restoreTo(ctx, streams, request)
	})
}

func (r *Registry) restoreTo(ctx context.Context, streams apply.Streams, request Restore) error {
	if request.Entries != nil {
		part := *request.Log
		part.Removals = removalsOf(request.Entries, part.Removals)
		request.Log = &part
	}
	if len(request.Refs) > 0 {
		part := *request.Log
		part.Removals = seq.MapSlice(part.Removals, request.Refs.Of)
		if err := request.Refs.Unmatched(request.Path); err != nil {
			return err
		}
		request.Log = &part
	}
	others, err := journal.All(journal.Paths(""), r.Client.Cluster())
	if err != nil {
		return err
	}
	snapshot, err := r.Client.Load(ctx, kube.Scan{WorkloadsOnly: true, Progress: request.Progress})
	if err != nil {
		return err
	}
	job := apply.Restoration{Log: request.Log, Others: others, Snapshot: snapshot, Tuning: r.Tuning}
	client, closeRegistry, unreachable := r.Endpoint.Open(ctx, r.Client, snapshot)
	job.HasBlob = func(context.Context, model.StreamName, model.Digest) (bool, error) { return false, unreachable }
	if unreachable == nil {
		defer closeRegistry()
		job.HasBlob = client.HasBlob
	}
	found, err := job.Check(ctx)
	if err != nil {
		return err
	}
	request.Checked(found)
	if request.Confirm {
		err = job.Write(ctx, streams, found.Removals, request.Restored)
	} else {
		for _, removal := range found.Removals {
			request.Restored(removal)
		}
	}
	return errors.Join(append(found.Refused, err)...)
}
