// Package pushes gives a distribution registry what its API lacks and its
// storage has: push times, the revisions that a tag overwrote, and untagged manifests.
package pushes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

// parallelTags is for one repository; several are read side by side.
const parallelTags = 8

type adapter struct {
	repos.Adapter
	source storage.Source
}

// Add returns the registry's adapter, with listings that its storage completes.
func Add(registry repos.Adapter, source storage.Source) repos.Adapter {
	return adapter{Adapter: registry, source: source}
}

func (a adapter) Capabilities() model.Capabilities {
	capabilities := a.Adapter.Capabilities()
	capabilities.Sees = model.SeesHistory
	return capabilities
}

// List reads the storage last, so that it shows any push that the registry's answers have missed.
func (a adapter) List(ctx context.Context, repository model.StreamName) (repos.Listing, error) {
	listing, err := a.Adapter.List(ctx, repository)
	if err == nil {
		err = a.resolve(ctx, repository, listing.Tags)
	}
	if err != nil {
		return repos.Listing{}, err
	}
	stored, err := storage.ReadManifests(ctx, a.source, repository.String())
	if err != nil {
		return repos.Listing{}, err
	}
	listing.Tags = slices.DeleteFunc(listing.Tags, func(tag repos.Tag) bool { return tag.Digest.IsZero() })
	for i := range listing.Tags {
		if err := a.addHistory(&listing.Tags[i], stored); err != nil {
			return repos.Listing{}, err
		}
	}
	listing.Manifests = newestFirst(stored.All, stored.All)
	return listing, nil
}

// resolve leaves the digest zero for a tag that names no manifest.
func (a adapter) resolve(ctx context.Context, repository model.StreamName, tags []repos.Tag) error {
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(parallelTags)
	for i := range tags {
		requests.Go(func() (err error) {
			if tags[i].Digest, err = a.Resolve(ctx, repository, tags[i].Name); errors.Is(err, model.ErrNotFound) {
				return nil
			}
			return err
		})
	}
	return requests.Wait()
}

func (a adapter) addHistory(tag *repos.Tag, stored storage.Manifests) error {
	pushed, known := stored.Tags[tag.Name][tag.Digest]
	if !known {
		return fmt.Errorf("the storage %s does not have the tag %s at %s: it is another registry's, or an old copy", a.source, tag.Name, tag.Digest.Short())
	}
	tag.Pushed = pushed
	tag.Earlier = slices.DeleteFunc(newestFirst(stored.Tags[tag.Name], stored.All), func(r model.Revision) bool { return r.Digest == tag.Digest })
	if len(tag.Earlier) > 0 && tag.Earlier[0].Created.After(pushed) && !pushed.IsZero() {
		return &model.TransientError{Err: fmt.Errorf("the tag %s has moved while it was read, or the times in the storage %s are wrong", tag.Name, a.source)}
	}
	return nil
}

// newestFirst returns the pushes of the manifests that are still served.
func newestFirst(pushes, served storage.Pushes) (revisions []model.Revision) {
	for digest, at := range pushes {
		if _, ok := served[digest]; ok {
			revisions = append(revisions, model.Revision{Digest: digest, Created: at})
		}
	}
	slices.SortFunc(revisions, func(a, b model.Revision) int { return cmp.Or(b.Created.Compare(a.Created), a.Digest.Compare(b.Digest)) })
	return revisions
}
