// Package inventory reads the repositories of any registry into a snapshot.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Options say what to read.
type Options struct {
	Adapter repos.Adapter
	Address repos.Address
	// Repositories, if any, stand in for the registry's catalog.
	Repositories []model.StreamName
	AgeFromBuilt bool
	// CacheFolder keeps manifests and configs, and SeenFile the first-seen record. Either may be empty.
	CacheFolder, SeenFile string
	Workers               int
	Retry                 retry.Schedule
}

// Reader remembers every manifest that it has read, since none ever changes.
// Only Content may be called while another call is under way.
type Reader struct {
	options Options
	pool    *pool.Pool
	cache   *cache
	started time.Time
	seen    seenRecord
	// warm is set when the manifests of an earlier reading are at hand.
	warm bool

	// mu guards the rest, and each repository, while requests are in flight.
	mu        sync.Mutex
	manifests map[model.Digest]*manifest
	blobs     model.BlobTable
}

// New returns a reader. It sends nothing.
func New(options Options) *Reader {
	cache := newCache(options.CacheFolder)
	return &Reader{
		options: options, pool: pool.New(options.Workers, options.Retry), cache: cache,
		warm: cache.exists(), started: options.Adapter.Now(), manifests: map[model.Digest]*manifest{},
	}
}

// Fill adds the registry to a snapshot that holds all its users. A repository that
// cannot be read whole is no error, but is named in Registry.Unread. progress may be nil.
func (r *Reader) Fill(ctx context.Context, snapshot *model.Snapshot, progress func(model.KindStatus)) error {
	defer r.cache.trim()
	if now := r.options.Adapter.Now().UTC(); snapshot.Taken.IsZero() || now.Before(snapshot.Taken) {
		snapshot.Taken = now
	}
	if err := r.loadSeen(); err != nil {
		return err
	}
	names, err := r.names(ctx)
	if err != nil {
		return err
	}
	all, err := r.readTags(ctx, names, progress)
	if err != nil {
		return err
	}
	snapshot.Registry = &model.Registry{Capabilities: r.options.Adapter.Capabilities()}
	snapshot.Streams = nil
	for _, name := range names {
		snapshot.Streams = append(snapshot.Streams, model.Stream{Name: name})
	}
	if err := r.readUntagged(ctx, all, prune.NamedManifests(snapshot)); err != nil {
		return err
	}
	if err := r.requireOneReadable(all); err != nil {
		return err
	}
	r.assemble(snapshot, all)
	r.warm = true
	if err := r.noteSeen(snapshot); err != nil {
		snapshot.Warnings = append(snapshot.Warnings, fmt.Sprintf("cannot record when each tag was first seen, so the next review will not know: %v", err))
	}
	if !r.options.AgeFromBuilt {
		r.dateBySight(snapshot)
		return nil
	}
	err = r.dateByBuild(ctx, snapshot, func(model.StreamName) bool { return true })
	for i := range snapshot.Images {
		snapshot.Images[i].Provenance = r.manifests[snapshot.Images[i].Digest].provenance
	}
	return err
}

func (r *Reader) names(ctx context.Context) ([]model.StreamName, error) {
	names, address := slices.Clone(r.options.Repositories), r.options.Address
	if len(names) == 0 {
		err := r.request(ctx, func() (err error) {
			names, err = r.options.Adapter.Repositories(ctx, address.Prefix)
			return err
		})
		names = slices.DeleteFunc(names, func(name model.StreamName) bool { return !address.Covers(name) })
		if err == nil && len(names) == 0 {
			err = fmt.Errorf("its catalog has none, which is also what some registries tell whoever has not logged in with `docker login %s`", address.Host)
		}
		if isOutage(err) || ctx.Err() != nil {
			return nil, err
		}
		if err != nil {
			return nil, fault.NoCatalog.Errorf("cannot list the repositories of %s: %w", address, err)
		}
	}
	slices.SortFunc(names, model.StreamName.Compare)
	return slices.Compact(names), nil
}

// requireOneReadable turns a review with nothing to show into an error.
func (r *Reader) requireOneReadable(all []*repository) error {
	if slices.ContainsFunc(all, func(repo *repository) bool { return repo.unread == "" || len(repo.members) > 0 }) {
		return nil
	}
	return fmt.Errorf("no repository of %s can be read; the first is %s: %s", r.options.Address, all[0].name, all[0].unread)
}

// request repeats send after a transient failure. Unlike a write, a read may be cut short, so send uses ctx itself.
func (r *Reader) request(ctx context.Context, send func() error) error {
	return r.pool.Request(ctx, func(context.Context) error { return send() })
}

func isOutage(err error) bool {
	_, transient := errors.AsType[*model.TransientError](err)
	return transient
}
