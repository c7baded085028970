// Package anyregistry is the Inventory and the Executor of a session on any OCI registry.
package anyregistry

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/inventory"
	"github.com/prune-review/prune-review/internal/repos/remove"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

// Options say which registry to review, and how.
type Options struct {
	Inputs model.RegistryInputs
	Trust  registry.Trust
	// Users is the cluster whose workloads use the registry, or nil.
	Users *kube.Client
	// NoCache neither reads nor writes the cache of manifests and configs.
	NoCache bool
	// Wrap, if set, adds to what the registry's own adapter tells.
	Wrap   func(context.Context, repos.Adapter) (repos.Adapter, error)
	Tuning remove.Tuning
}

// Registry implements session.Inventory and session.Executor.
type Registry struct {
	options      Options
	address      repos.Address
	repositories []model.StreamName

	// mu guards the two, which are set once the registry has answered.
	mu      sync.Mutex
	adapter repos.Adapter
	reader  *inventory.Reader
}

// New checks the options. It sends nothing.
func New(options Options) (*Registry, error) {
	address, err := repos.ParseAddress(options.Inputs.Address)
	if err != nil {
		return nil, err
	}
	r := &Registry{options: options, address: address}
	for _, path := range options.Inputs.Repositories {
		name, err := model.ParseRepository(path)
		if err != nil {
			return nil, err
		}
		if !address.Covers(name) {
			return nil, fmt.Errorf("the repository %s is not under %s: give its whole path, as in %s/%s", name, address, address.Prefix, name)
		}
		r.repositories = append(r.repositories, name)
	}
	return r, nil
}

// Cluster implements session.Inventory.
func (r *Registry) Cluster() model.Cluster { return model.RegistryCluster(r.address.Host) }

// covers reports whether a snapshot would show the repository.
func (r *Registry) covers(name model.StreamName) bool {
	return r.address.Covers(name) && (len(r.repositories) == 0 || slices.Contains(r.repositories, name))
}

func (r *Registry) dial(ctx context.Context) (repos.Adapter, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.adapter != nil {
		return r.adapter, nil
	}
	adapter, err := registry.Dial(ctx, r.address, r.options.Trust)
	if err == nil && r.options.Wrap != nil {
		adapter, err = r.options.Wrap(ctx, adapter)
	}
	if err != nil {
		return nil, err
	}
	options := inventory.Options{
		Adapter: adapter, Address: r.address, Repositories: r.repositories, AgeFromBuilt: r.options.Inputs.AgeFromBuilt,
		SeenFile: folders.FirstSeenFile(r.Cluster()), Workers: r.options.Tuning.Workers, Retry: r.options.Tuning.Retry,
	}
	if !r.options.NoCache {
		options.CacheFolder = folders.ManifestCache()
	}
	r.adapter, r.reader = adapter, inventory.New(options)
	return adapter, nil
}

// Read implements session.Inventory. It reads only the users, and leaves the registry to Complete.
func (r *Registry) Read(ctx context.Context, _ *model.Snapshot, scan kube.Scan) (*model.Snapshot, error) {
	// A wrong host should not cost a reading of the cluster.
	if _, err := r.dial(ctx); err != nil {
		return nil, err
	}
	if r.options.Users == nil {
		return &model.Snapshot{Cluster: r.Cluster(), Warnings: []string{"no cluster was read, so its workloads protect nothing"}}, nil
	}
	snapshot, err := r.readUsers(ctx, scan)
	if err != nil && ctx.Err() == nil {
		return nil, fault.UsersUnreadable.Errorf("cannot tell which images are in use: %w", err)
	}
	return snapshot, err
}

func (r *Registry) readUsers(ctx context.Context, scan kube.Scan) (*model.Snapshot, error) {
	// A scan of users names its context as their source, which is meant for a second cluster.
	scan.UsersOnly = true
	if progress := scan.Progress; progress != nil {
		scan.Progress = func(status model.KindStatus) {
			status.Source = ""
			progress(status)
		}
	}
	snapshot, err := r.options.Users.Load(ctx, scan)
	if err != nil {
		return nil, err
	}
	for i := range snapshot.Kinds {
		snapshot.Kinds[i].Source = ""
	}
	for _, ref := range snapshot.References {
		ref.User.Source = ""
	}
	// The ImagePruner does not touch this registry.
	snapshot.Cluster.Server, snapshot.Cluster.Context, snapshot.Pruner, snapshot.SizeLimits = r.Cluster().Server, "", nil, nil
	return snapshot, nil
}

// Complete reads the registry, once the session knows every digest that a user names.
func (r *Registry) Complete(ctx context.Context, snapshot *model.Snapshot, progress func(model.KindStatus)) error {
	return r.reader.Fill(ctx, snapshot, progress)
}
