package kube

import (
	"context"

	"github.com/prune-review/prune-review/kube/internal/load"
	"github.com/prune-review/prune-review/model"
)

// Scan says what Load reads. The zero value reads every kind that can name an image.
type Scan struct {
	// WorkloadsOnly reads only the kinds that oc reads, for which the role
	// system:image-pruner is enough.
	WorkloadsOnly bool
	// Skip leaves kinds unread, each given as resource.group or *.group.
	Skip []string
	// Helm reads the Secrets and ConfigMaps that hold Helm's releases.
	Helm bool
	// UsersOnly is for another cluster that pulls from the registry. It reads no
	// streams or images, and names the context as the Source of users and kinds.
	UsersOnly bool
	// SkipRecords leaves out the kinds that can only hold records, such as a
	// scanner's reports. They are often huge, and change no verdict.
	SkipRecords bool
	// Namespace, if set, is all that is read. The images are then made up from the
	// streams' layers, and a kind that is forbidden counts as skipped. Such a
	// snapshot lacks most users, so nothing may be deleted by it.
	Namespace string
	// Progress, if set, hears of each kind as it starts, goes on and ends. The
	// calls come one at a time.
	Progress func(model.KindStatus)
}

// Load reads the cluster. A kind that cannot be read is no error, but a
// model.KindFailed in the snapshot, so that it can still be browsed. The error
// for a cluster with no image API wraps model.ErrNotFound.
func (c *Client) Load(ctx context.Context, scan Scan) (*model.Snapshot, error) {
	return load.Snapshot(ctx, c.api, nil, load.Scan(scan))
}

// Refresh is Load, but it reads no Image whose body previous has. It leaves
// previous unchanged, so that others can go on reading it.
func (c *Client) Refresh(ctx context.Context, previous *model.Snapshot, scan Scan) (*model.Snapshot, error) {
	return load.Snapshot(ctx, c.api, previous, load.Scan(scan))
}

// RefreshImages is Refresh for the streams and the Images alone. The result
// has no users, so it tells what was pushed, and never what may be deleted.
func (c *Client) RefreshImages(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	return load.Images(ctx, c.api, previous)
}
