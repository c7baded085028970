package kube

import (
	"context"

	"github.com/prune-review/prune-review/kube/internal/load"
	"github.com/prune-review/prune-review/kube/internal/objects"
	"github.com/prune-review/prune-review/model"
)

// Scan says what Load reads. The zero value reads every kind that can name an image.
type Scan = load.Scan

// Load reads the cluster. A kind that cannot be read is no error, but a
// model.KindFailed in the snapshot, so that it can still be browsed. The error
// for a cluster with no image API wraps model.ErrNotFound.
func (c *Client) Load(ctx context.Context, scan Scan) (*model.Snapshot, error) {
	return load.Snapshot(ctx, c.api, nil, scan)
}

// Refresh is Load, but it reads no Image whose body previous has. It leaves
// previous unchanged, so that others can go on reading it.
func (c *Client) Refresh(ctx context.Context, previous *model.Snapshot, scan Scan) (*model.Snapshot, error) {
	return load.Snapshot(ctx, c.api, previous, scan)
}

// RefreshImages is Refresh for the streams and the Images alone. The result
// has no users, so it tells what was pushed, and never what may be deleted.
func (c *Client) RefreshImages(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	return load.Images(ctx, c.api, previous)
}

// Objects finds, backs up and deletes objects of any kind. Its Read must not run beside its other methods.
type Objects = objects.Objects

// Objects asks the cluster what it serves. The skipped kinds, each given as
// resource.group, are not searched for users of a leftover.
func (c *Client) Objects(ctx context.Context, skipped []string) (*Objects, error) {
	return objects.New(ctx, c.api, skipped)
}
