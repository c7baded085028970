// Package repos is the vocabulary for the repositories of any OCI registry: its
// address, its manifests, and the Adapter through which it is read and changed.
package repos

import (
	"context"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Adapter is one kind of registry. It is safe for concurrent use.
//
// Each call makes one attempt. It fails with a *model.TransientError if another
// is worth making, and with model.ErrNotFound only for the registry's own "no".
// There is no way to delete a blob: some registries would remove one in use.
type Adapter interface {
	Capabilities() model.Capabilities
	// Now is the earlier of our clock and the registry's.
	Now() time.Time

	// Repositories lists at least those at or under the prefix, which may be empty.
	Repositories(ctx context.Context, prefix string) ([]model.StreamName, error)
	// List fails unless it lists the whole repository.
	List(ctx context.Context, repository model.StreamName) (Listing, error)
	// Resolve returns the digest of a tag, or confirms a digest, with no download.
	Resolve(ctx context.Context, repository model.StreamName, reference string) (model.Digest, error)
	// Manifest downloads the manifest of a tag or a digest.
	Manifest(ctx context.Context, repository model.StreamName, reference string) ([]byte, error)
	// Referrers lists the manifests whose subject this is. It gives none where there is no such API.
	Referrers(ctx context.Context, subject model.ManifestRef) ([]model.Digest, error)
	// MayListReferrers is false once Referrers is known to add nothing to a Listing.
	MayListReferrers() bool
	// Config downloads an image's config blob.
	Config(ctx context.Context, repository model.StreamName, config model.Digest) ([]byte, error)
	// CheckBlob fails unless the registry can serve the blob's content.
	CheckBlob(ctx context.Context, repository model.StreamName, blob model.Digest) error

	// CheckDelete tells whether this login can delete in the repository. It changes nothing.
	CheckDelete(ctx context.Context, repository model.StreamName) error
	// Untag removes one tag of a manifest that stays. It is never called under model.CannotUntag.
	Untag(ctx context.Context, manifest model.ManifestRef, tag string) error
	// Delete removes a manifest with its tags, and succeeds only if they are gone.
	Delete(ctx context.Context, manifest model.ManifestRef, tags []string) error
	// Put brings a manifest back, under a tag or, if that is empty, by its digest.
	Put(ctx context.Context, manifest model.ManifestRef, tag, mediaType string, content []byte) error
}

// Listing is what a repository holds, as far as its registry tells.
type Listing struct {
	Tags []Tag
	// Manifests has the untagged ones, and may have any other. Created is the push time, or zero.
	Manifests []model.Revision
}

// Tag is one tag. Only its Name is required.
type Tag struct {
	Name string
	// Digest saves a request. Leave it zero if the listing may be out of date.
	Digest model.Digest
	// Pushed is when the tag came to name its manifest, or zero.
	Pushed time.Time
	// Earlier is what it named before and the repository still has, newest first.
	Earlier   []model.Revision
	Immutable bool
}
