package session

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// Inventory is where the images come from, along with the users that live beside them.
type Inventory interface {
	// Cluster sends no request.
	Cluster() model.Cluster
	// Read takes a snapshot, by catching up if previous is not nil. The session
	// adds to the result, and passes that as the next previous.
	Read(ctx context.Context, previous *model.Snapshot, scan kube.Scan) (*model.Snapshot, error)
}

// Live is the Inventory of a cluster's streams and Images.
type Live struct {
	Client *kube.Client
	// Cache is the file that keeps the last snapshot, or "" for none.
	Cache string
}

// Cluster implements Inventory.
func (l Live) Cluster() model.Cluster { return l.Client.Cluster() }

// Read implements Inventory.
func (l Live) Read(ctx context.Context, previous *model.Snapshot, scan kube.Scan) (*model.Snapshot, error) {
	return l.Client.Refresh(ctx, previous, scan)
}

// OneNamespace is the Inventory of one namespace, for a user who has no rights
// beyond it. It misses the users elsewhere, so it must have no Executor.
type OneNamespace struct {
	Client *kube.Client
	Name   string
}

// Cluster implements Inventory.
func (n OneNamespace) Cluster() model.Cluster { return n.Client.Cluster() }

// Read implements Inventory.
func (n OneNamespace) Read(ctx context.Context, _ *model.Snapshot, scan kube.Scan) (*model.Snapshot, error) {
	scan.Namespace = n.Name
	return n.Client.Load(ctx, scan)
}

// File is the Inventory at a path: a saved snapshot, or a dump of a cluster.
type File string

// Cluster has the file's name in place of a context's.
func (f File) Cluster() model.Cluster { return model.Cluster{Context: filepath.Base(string(f))} }

// Read implements Inventory.
func (f File) Read(context.Context, *model.Snapshot, kube.Scan) (*model.Snapshot, error) {
	snapshot, err := files.ReadSnapshot(string(f))
	if errors.Is(err, files.ErrNotSnapshot) {
		return kube.ReadDump(string(f))
	}
	return snapshot, err
}
