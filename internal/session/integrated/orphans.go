package integrated

import (
	"context"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
)

// DeleteOrphans implements session.OrphanExecutor.
func (r *Registry) DeleteOrphans(ctx context.Context, order session.OrphanJob) (model.Result, error) {
	snapshot := order.Comparison.Snapshot
	return r.Exclusive(ctx, snapshot.Cluster, order.Emit, func(run *Run) (result model.Result, err error) {
		if len(order.Blobs) == 0 {
			return result, nil
		}
		job := apply.Job{Snapshot: snapshot, Cluster: r.Client, Storage: order.Comparison.Listing.Source, Lock: run.Lock, Emit: order.Emit, Tuning: r.Tuning}
		if job.Unfinished, err = journal.Unfinished(journal.Paths(order.Journal), snapshot.Cluster); err != nil {
			return result, err
		}
		if job.Registry, err = run.OpenRegistry(ctx, snapshot); err != nil {
			return result, err
		}
		if job.PausePushes, err = run.PreparePause(ctx); err != nil {
			return result, err
		}
		if job.Journal, err = run.OpenJournal(order.Journal); err != nil {
			return result, err
		}
		return apply.DeleteOrphans(ctx, job, apply.Orphans{Blobs: order.Blobs, Cutoff: order.Comparison.Cutoff()})
	})
}
