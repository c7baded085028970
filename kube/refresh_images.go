package kube

import (
	"cmp"
	"context"
	"sync"

	"github.com/prune-review/prune-review/model"
)

// RefreshImages is Refresh for the streams and the Images alone. The result
// has no users, so it tells what was pushed, and never what may be deleted.
func (c *Client) RefreshImages(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	l := &loader{Client: c, user: sync.OnceValue(func() string { return c.whoAmI(ctx) }), snapshot: &model.Snapshot{Cluster: c.cluster}}
	if err := l.readRegistry(ctx, previous); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return l.snapshot, nil
}
