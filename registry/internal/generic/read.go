package generic

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// everyManifest names every type, since a registry answers 404 for a manifest whose type is left out.
var everyManifest = http.Header{"Accept": {
	string(types.OCIImageIndex), string(types.OCIManifestSchema1), string(types.DockerManifestList), string(types.DockerManifestSchema2),
	string(types.DockerManifestSchema1Signed), "application/vnd.oci.artifact.manifest.v1+json", "*/*",
}}

// ManifestPath is where a tag or a digest is read, written and deleted.
func ManifestPath(repository model.StreamName, reference string) string {
	return "/v2/" + repository.String() + "/manifests/" + reference
}

// names reads every page of a catalog or of a list of tags.
func (c *Client) names(ctx context.Context, scope, path string) ([]string, error) {
	names := map[string]bool{}
	err := c.Pages(ctx, scope, path, func(reply Reply) (int, error) {
		var page struct{ Repositories, Tags []string }
		before, err := len(names), reply.Decode(&page)
		for _, name := range append(page.Repositories, page.Tags...) {
			names[name] = true
		}
		return len(names) - before, err
	})
	return slices.Sorted(maps.Keys(names)), err
}

// Repositories implements repos.Adapter.
func (c *Client) Repositories(ctx context.Context, prefix string) (all []model.StreamName, err error) {
	// Quay refuses the catalog's scope. A registry that wants it says so.
	paths, err := c.names(ctx, "", "/v2/_catalog")
	for _, path := range paths {
		if !strings.HasPrefix(path, prefix) {
			continue
		}
		name, err := model.ParseRepository(path)
		if err != nil {
			return nil, err
		}
		all = append(all, name)
	}
	return all, err
}

// List implements repos.Adapter.
func (c *Client) List(ctx context.Context, repository model.StreamName) (listing repos.Listing, err error) {
	names, err := c.names(ctx, PullScope(repository), "/v2/"+repository.String()+"/tags/list")
	if missing, ok := errors.AsType[*NotFoundError](err); ok && missing.Reply.Code == "" {
		return listing, c.Failure(missing.Reply) // a proxy's 404 says nothing of the tags
	}
	listing.Tags = make([]repos.Tag, len(names))
	for i, name := range names {
		listing.Tags[i].Name = name
		if !model.IsTag(name) {
			return repos.Listing{}, fmt.Errorf("the registry lists %.200q, which is no tag", name)
		}
	}
	return listing, err
}

// read returns a reply that has succeeded.
func (c *Client) read(ctx context.Context, repository model.StreamName, request Request) (Reply, error) {
	reply, err := c.Do(ctx, PullScope(repository), request)
	switch {
	case err != nil || reply.Status == http.StatusOK || reply.Status == http.StatusPartialContent && request.Peek:
		return reply, err
	case reply.Status == http.StatusNotFound:
		return reply, &NotFoundError{Reply: reply}
	}
	return reply, c.Failure(reply)
}

// Resolve implements repos.Adapter.
func (c *Client) Resolve(ctx context.Context, repository model.StreamName, reference string) (model.Digest, error) {
	reply, err := c.read(ctx, repository, Request{Method: http.MethodHead, Path: ManifestPath(repository, reference), Header: everyManifest})
	if err != nil && reply.Status != http.StatusMethodNotAllowed {
		return model.Digest{}, err
	}
	if digest, err := model.ParseDigest(reply.Header.Get("Docker-Content-Digest")); err == nil {
		return digest, nil
	}
	// Some registries refuse HEAD, or leave the digest out of its reply.
	content, err := c.Manifest(ctx, repository, reference)
	if err != nil {
		return model.Digest{}, err
	}
	return model.DigestOf(content), nil
}

// Manifest implements repos.Adapter.
func (c *Client) Manifest(ctx context.Context, repository model.StreamName, reference string) ([]byte, error) {
	reply, err := c.read(ctx, repository, Request{Method: http.MethodGet, Path: ManifestPath(repository, reference), Header: everyManifest})
	return reply.Body, err
}

// MayListReferrers implements repos.Adapter.
func (c *Client) MayListReferrers() bool { return !c.noReferrers.Load() }

// Referrers implements repos.Adapter.
func (c *Client) Referrers(ctx context.Context, subject model.ManifestRef) (referrers []model.Digest, err error) {
	path := "/v2/" + subject.Repository.String() + "/referrers/" + subject.Digest.String()
	err = c.Pages(ctx, PullScope(subject.Repository), path, func(reply Reply) (int, error) {
		var page struct {
			Manifests []struct{ Digest model.Digest }
		}
		err := reply.Decode(&page)
		for _, referrer := range page.Manifests {
			referrers = append(referrers, referrer.Digest)
		}
		return len(page.Manifests), err
	})
	// A referrer that is not listed only stays, so any lasting refusal counts as having no such API.
	if _, transient := errors.AsType[*model.TransientError](err); err != nil && !transient && ctx.Err() == nil {
		c.noReferrers.Store(true)
		return nil, nil
	}
	return slices.DeleteFunc(referrers, model.Digest.IsZero), err
}

func blobPath(repository model.StreamName, blob model.Digest) string {
	return "/v2/" + repository.String() + "/blobs/" + blob.String()
}

// Config implements repos.Adapter.
func (c *Client) Config(ctx context.Context, repository model.StreamName, config model.Digest) ([]byte, error) {
	reply, err := c.read(ctx, repository, Request{Method: http.MethodGet, Path: blobPath(repository, config)})
	return reply.Body, err
}

// CheckBlob implements repos.Adapter. It reads a byte, since a registry may answer a HEAD from its cache.
func (c *Client) CheckBlob(ctx context.Context, repository model.StreamName, blob model.Digest) error {
	_, err := c.read(ctx, repository, Request{Method: http.MethodGet, Path: blobPath(repository, blob), Peek: true})
	return err
}
