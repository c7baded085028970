package inventory

import (
	"context"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// Current is a repository as it is now.
type Current struct {
	repos.Listing
	// Unread says why it could not be read whole.
	Unread string
}

// Reread lists the repositories and resolves all their tags again.
func (r *Reader) Reread(ctx context.Context, names []model.StreamName) (map[model.StreamName]Current, error) {
	all, err := r.readTags(ctx, names, nil)
	if err != nil {
		return nil, err
	}
	current := map[model.StreamName]Current{}
	for _, repo := range all {
		current[repo.name] = Current{Listing: repo.Listing, Unread: repo.unread}
	}
	return current, nil
}

// Families returns the manifests, which have been read, with all below them.
func (r *Reader) Families(digests []model.Digest) map[model.Digest]bool {
	set := map[model.Digest]bool{}
	for _, digest := range digests {
		r.addFamily(set, digest)
	}
	return set
}
