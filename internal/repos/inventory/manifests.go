package inventory

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// manifest is what never changes about a digest.
type manifest struct {
	config, subject model.Digest
	children        []model.Child
	// blobs ends with the manifest itself, and size is their sum.
	blobs []model.BlobID
	size  int64
	// isImage is set if it has a config that may tell when it was built.
	isImage bool
	// configRead is set once built and provenance are what the config says.
	configRead bool
	built      time.Time
	provenance *model.Provenance
}

func (r *Reader) known(digest model.Digest) *manifest {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.manifests[digest]
}

// load returns a manifest from memory, the cache or the registry.
func (r *Reader) load(ctx context.Context, ref model.ManifestRef) (*manifest, error) {
	if m := r.known(ref.Digest); m != nil {
		return m, nil
	}
	content, err := r.Content(ctx, ref)
	if err != nil {
		return nil, err
	}
	return r.add(ref.Digest, content)
}

// Content returns a manifest's bytes, from the cache or the registry.
func (r *Reader) Content(ctx context.Context, ref model.ManifestRef) ([]byte, error) {
	return r.cached(ctx, ref.Digest, func() ([]byte, error) {
		return r.options.Adapter.Manifest(ctx, ref.Repository, ref.Digest.String())
	})
}

var errWrongContent = errors.New("its content does not have that SHA-256 digest")

func (r *Reader) cached(ctx context.Context, digest model.Digest, download func() ([]byte, error)) ([]byte, error) {
	content := r.cache.read(digest)
	if content != nil {
		return content, nil
	}
	err := r.request(ctx, func() (err error) {
		content, err = download()
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case model.DigestOf(content) != digest:
		return nil, errWrongContent
	}
	r.cache.write(digest, content)
	return content, nil
}

// download reads a tag and its manifest in one request.
func (r *Reader) download(ctx context.Context, repository model.StreamName, tag string) (model.Digest, error) {
	var content []byte
	err := r.request(ctx, func() (err error) {
		content, err = r.options.Adapter.Manifest(ctx, repository, tag)
		return err
	})
	if err != nil {
		return model.Digest{}, err
	}
	digest := model.DigestOf(content)
	if r.known(digest) != nil {
		return digest, nil
	}
	if _, err := r.add(digest, content); err != nil {
		return model.Digest{}, err
	}
	r.cache.write(digest, content)
	return digest, nil
}

func (r *Reader) add(digest model.Digest, content []byte) (*manifest, error) {
	parsed, err := repos.ParseManifest(content)
	if err != nil {
		return nil, fmt.Errorf("its manifest does not parse, so it may hold anything: %w; push it again, or delete it with the registry's own tools", err)
	}
	m := &manifest{
		config: parsed.Config, subject: parsed.Subject, children: parsed.Children, isImage: parsed.IsImage,
		blobs: make([]model.BlobID, 0, len(parsed.Blobs)+1),
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := r.manifests[digest]; known != nil {
		return known, nil
	}
	// A registry stores a manifest as it does any blob.
	for _, blob := range append(parsed.Blobs, model.Blob{Digest: digest, Size: int64(len(content))}) {
		m.blobs = append(m.blobs, r.blobs.Add(blob))
		m.size += blob.Size
	}
	r.manifests[digest] = m
	return m, nil
}

// addFamily adds a digest to a set, with every manifest below it.
func (r *Reader) addFamily(set map[model.Digest]bool, digest model.Digest) {
	if set[digest] {
		return
	}
	set[digest] = true
	if m := r.manifests[digest]; m != nil {
		for _, child := range m.children {
			r.addFamily(set, child.Digest)
		}
	}
}
