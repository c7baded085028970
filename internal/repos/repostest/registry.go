// Package repostest is a registry in memory, for tests of what reads and changes one.
package repostest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// Request is one call of the adapter.
type Request struct {
	// Method is the name of the adapter's method.
	Method     string
	Repository model.StreamName
	Reference  string
}

// Repository is what one repository holds.
type Repository struct {
	Tags      map[string]model.Digest
	Manifests map[model.Digest]bool
}

// Registry implements repos.Adapter. Like CNCF distribution, it deletes whatever it is asked to.
// Its own methods take no lock, so call them between runs or from a hook.
type Registry struct {
	Can model.Capabilities
	// WithReferrers gives it the referrers API.
	WithReferrers bool
	// Before and After, if set, surround each request. An error from either becomes its answer.
	Before, After func(Request) error
	Clock         func() time.Time

	Repos   map[model.StreamName]*Repository
	Content map[model.Digest][]byte
	mu      sync.Mutex
}

// New returns an empty registry.
func New() *Registry {
	return &Registry{Clock: time.Now, Repos: map[model.StreamName]*Repository{}, Content: map[model.Digest][]byte{}}
}

func (r *Registry) serve(request Request, do func(*Repository) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Before != nil {
		if err := r.Before(request); err != nil {
			return err
		}
	}
	repository := r.Repos[request.Repository]
	if repository == nil {
		repository = &Repository{}
	}
	err := do(repository)
	if r.After != nil {
		return errors.Join(r.After(request), err)
	}
	return err
}

func (repository *Repository) resolve(reference string) (model.Digest, error) {
	digest, err := model.ParseDigest(reference)
	if err != nil {
		digest = repository.Tags[reference]
	}
	if !repository.Manifests[digest] {
		return model.Digest{}, model.ErrNotFound
	}
	return digest, nil
}

func (r *Registry) Capabilities() model.Capabilities { return r.Can }
func (r *Registry) Now() time.Time                   { return r.Clock() }
func (r *Registry) MayListReferrers() bool           { return r.WithReferrers }

func (r *Registry) Repositories(context.Context, string) (names []model.StreamName, err error) {
	err = r.serve(Request{Method: "Repositories"}, func(*Repository) error {
		names = slices.Collect(maps.Keys(r.Repos))
		return nil
	})
	return names, err
}

func (r *Registry) List(_ context.Context, name model.StreamName) (listing repos.Listing, err error) {
	err = r.serve(Request{Method: "List", Repository: name}, func(repository *Repository) error {
		for _, tag := range slices.Sorted(maps.Keys(repository.Tags)) {
			listing.Tags = append(listing.Tags, repos.Tag{Name: tag})
		}
		return nil
	})
	return listing, err
}

func (r *Registry) Resolve(_ context.Context, name model.StreamName, reference string) (digest model.Digest, err error) {
	err = r.serve(Request{"Resolve", name, reference}, func(repository *Repository) (err error) {
		digest, err = repository.resolve(reference)
		return err
	})
	return digest, err
}

func (r *Registry) Manifest(_ context.Context, name model.StreamName, reference string) (content []byte, err error) {
	err = r.serve(Request{"Manifest", name, reference}, func(repository *Repository) error {
		digest, err := repository.resolve(reference)
		content = r.Content[digest]
		return err
	})
	return content, err
}

func (r *Registry) Referrers(_ context.Context, subject model.ManifestRef) (referrers []model.Digest, err error) {
	err = r.serve(Request{"Referrers", subject.Repository, subject.Digest.String()}, func(repository *Repository) error {
		for digest := range repository.Manifests {
			if r.Parsed(digest).Subject == subject.Digest {
				referrers = append(referrers, digest)
			}
		}
		return nil
	})
	return referrers, err
}

func (r *Registry) blob(method string, name model.StreamName, blob model.Digest) (content []byte, err error) {
	err = r.serve(Request{method, name, blob.String()}, func(*Repository) error {
		if content = r.Content[blob]; content == nil {
			return model.ErrNotFound
		}
		return nil
	})
	return content, err
}

func (r *Registry) Config(_ context.Context, name model.StreamName, config model.Digest) ([]byte, error) {
	return r.blob("Config", name, config)
}

func (r *Registry) CheckBlob(_ context.Context, name model.StreamName, blob model.Digest) error {
	_, err := r.blob("CheckBlob", name, blob)
	return err
}

func (r *Registry) CheckDelete(_ context.Context, name model.StreamName) error {
	return r.serve(Request{Method: "CheckDelete", Repository: name}, func(*Repository) error { return nil })
}

func (r *Registry) Untag(_ context.Context, manifest model.ManifestRef, tag string) error {
	return r.serve(Request{"Untag", manifest.Repository, tag}, func(repository *Repository) error {
		digest := repository.Tags[tag]
		delete(repository.Tags, tag)
		wasLast := !slices.Contains(slices.Collect(maps.Values(repository.Tags)), digest)
		if r.Can.Untag == model.CannotUntag || r.Can.Untag == model.UntagEndsLast && wasLast {
			repository.remove(digest)
		}
		return nil
	})
}

func (r *Registry) Delete(_ context.Context, manifest model.ManifestRef, _ []string) error {
	return r.serve(Request{"Delete", manifest.Repository, manifest.Digest.String()}, func(repository *Repository) error {
		repository.remove(manifest.Digest)
		return nil
	})
}

func (repository *Repository) remove(digest model.Digest) {
	delete(repository.Manifests, digest)
	maps.DeleteFunc(repository.Tags, func(_ string, named model.Digest) bool { return named == digest })
}

func (r *Registry) Put(_ context.Context, manifest model.ManifestRef, tag, _ string, content []byte) error {
	return r.serve(Request{"Put", manifest.Repository, tag}, func(*Repository) error {
		r.Push(manifest.Repository.String()+":"+tag, r.store(content))
		return nil
	})
}
