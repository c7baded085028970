package integrated

import (
	"context"
	"fmt"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

func (r *Registry) trash() trash.Store {
	return trash.Store{Namespace: state.In(r.Client, r.StateNamespace)}
}

// addTrash gives a job the trash. For one that will move things there, it creates
// the state namespace, or refuses one that is not trusted.
func (r *Registry) addTrash(ctx context.Context, job *apply.Job, deletes bool) error {
	job.Trash = r.trash()
	if !deletes || job.Policy.Trash == 0 {
		return nil
	}
	return job.Trash.Namespace.Ensure(ctx)
}

// checkTrash returns what would stop a run under this policy from using the trash.
func (r *Registry) checkTrash(ctx context.Context, policy model.Policy) error {
	if policy.Trash == 0 {
		return nil
	}
	return r.trash().Namespace.Usable(ctx)
}

// RestoreTrash takes the Lease, unless it is a dry run. It needs no registry.
func (r *Registry) RestoreTrash(ctx context.Context, request apply.TrashRestoration, emit func(model.Event)) (model.Result, error) {
	job := apply.Job{CatchUp: r.readTrash, Cluster: r.Client, Trash: r.trash(), Emit: emit, Tuning: r.Tuning}
	if err := job.Trash.Namespace.Usable(ctx); err != nil {
		return model.Result{}, err
	}
	if request.Confirm {
		lock, _, err := r.lock(ctx, r.Client.Cluster(), emit)
		if err != nil {
			return model.Result{}, err
		}
		defer lock.Release(ctx)
		job.Lock = lock
	}
	return apply.RestoreTrash(ctx, job, request)
}

// readTrash ignores a kind that cannot be read, since restoring deletes nothing.
func (r *Registry) readTrash(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	snapshot, err := r.Client.Refresh(ctx, previous, kube.Scan{WorkloadsOnly: true})
	if err != nil {
		return nil, err
	}
	snapshot.Kinds = nil
	if err := r.trash().Read(ctx, snapshot); err != nil {
		return nil, fmt.Errorf("cannot read the trash: %w", err)
	}
	return snapshot, nil
}
