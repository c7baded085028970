package integrated

import (
	"context"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

// WithLock does work under the Lease, and leaves the registry alone. The check
// fails once the Lease has lapsed, since what work has read may then be out of date.
func (r *Registry) WithLock(ctx context.Context, cluster model.Cluster, emit func(model.Event), work func(check func(context.Context) error) error) error {
	lock, _, err := r.lock(ctx, cluster, emit)
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	fence := pool.New(1, r.Tuning.Retry)
	return fence.UnderLock(ctx, lock, func(context.Context) error { return work(fence.CheckLock) })
}
