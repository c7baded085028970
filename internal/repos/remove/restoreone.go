package remove

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

func (r *restorer) restore(ctx context.Context, m journal.Manifest, outcome *Restored) error {
	has, err := r.resolve(ctx, m.Repository, m.Digest.String())
	if err != nil {
		return err
	}
	outcome.Tags = nil
	if has.IsZero() {
		if err := r.checkContent(ctx, m); err != nil {
			return err
		}
		outcome.Changed = true
		if err := r.pool.Request(ctx, func(ctx context.Context) error { return r.put(ctx, m, "") }); err != nil {
			return err
		}
	}
	for _, tag := range m.Tags {
		if err := r.restoreTag(ctx, m, tag, outcome); err != nil {
			return err
		}
	}
	return nil
}

// restoreTag asks for the tag before each attempt, so that it does not overwrite a push.
func (r *restorer) restoreTag(ctx context.Context, m journal.Manifest, tag string, outcome *Restored) error {
	var now model.Digest
	wasAbsent := false
	err := r.pool.Request(ctx, func(ctx context.Context) (err error) {
		now, err = r.job.Registry.Resolve(ctx, m.Repository, tag)
		if !errors.Is(err, model.ErrNotFound) {
			return err
		}
		now, wasAbsent = m.Digest, true
		return r.put(ctx, m, tag)
	})
	switch {
	case err != nil:
	case now != m.Digest:
		outcome.Moved = append(outcome.Moved, tag)
	case wasAbsent:
		outcome.Changed, outcome.Tags = true, append(outcome.Tags, tag)
	}
	return err
}

func (r *restorer) put(ctx context.Context, m journal.Manifest, tag string) error {
	if !r.job.Confirm {
		return nil
	}
	return r.job.Registry.Put(ctx, m.ManifestRef, tag, m.MediaType, m.Content)
}

// resolve returns zero for what the repository lacks.
func (r *restorer) resolve(ctx context.Context, repository model.StreamName, reference string) (digest model.Digest, err error) {
	err = r.pool.Request(ctx, func(ctx context.Context) (err error) {
		digest, err = r.job.Registry.Resolve(ctx, repository, reference)
		return err
	})
	if errors.Is(err, model.ErrNotFound) {
		return model.Digest{}, nil
	}
	return digest, err
}

// checkContent does not trust the registry to refuse a manifest whose layers are gone.
func (r *restorer) checkContent(ctx context.Context, m journal.Manifest) error {
	parsed, err := repos.ParseManifest(m.Content)
	if err != nil {
		return err
	}
	for _, child := range childrenOf(m) {
		r.mu.Lock()
		failure := r.outcomes[child]
		r.mu.Unlock()
		if failure != nil {
			return fmt.Errorf("its platform %s cannot come back: %w", child.Digest.Short(), failure)
		}
	}
	for _, blob := range parsed.Blobs {
		err := r.pool.Request(ctx, func(ctx context.Context) error { return r.job.Registry.CheckBlob(ctx, m.Repository, blob.Digest) })
		if errors.Is(err, model.ErrNotFound) {
			return fmt.Errorf("%w its blob %s: push the image again", errCollected, blob.Digest.Short())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
