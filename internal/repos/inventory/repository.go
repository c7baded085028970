package inventory

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// repository is one reading of a repository.
type repository struct {
	name model.StreamName
	repos.Listing
	// members holds the manifests that it was found to have, and absent those that it lacks.
	members, absent map[model.Digest]bool
	// unread says why it could not be read whole.
	unread string
}

// each runs a task for items of repositories, side by side. A task that fails
// leaves its repository unread. Only an outage or the end of ctx is an error.
func each[Item any](ctx context.Context, r *Reader, items iter.Seq2[*repository, Item], task func(*repository, Item) error) error {
	type pair struct {
		repo *repository
		item Item
	}
	pairs := func(yield func(pair) bool) {
		items(func(repo *repository, item Item) bool { return yield(pair{repo, item}) })
	}
	return pool.Each(ctx, r.pool, pairs, func(p pair) error {
		err := task(p.repo, p.item)
		r.mu.Lock()
		defer r.mu.Unlock()
		if err != nil && p.repo.unread == "" {
			p.repo.unread = err.Error()
		}
		if isOutage(err) {
			return err
		}
		return nil
	})
}

// readTags reads the repositories' tags, and all that those list.
func (r *Reader) readTags(ctx context.Context, names []model.StreamName, progress func(model.KindStatus)) ([]*repository, error) {
	all := make([]*repository, len(names))
	for i, name := range names {
		all[i] = &repository{name: name, members: map[model.Digest]bool{}, absent: map[model.Digest]bool{}}
	}
	listed := newMeter(progress, "repositories", len(all))
	err := each(ctx, r, func(yield func(*repository, struct{}) bool) {
		slices.Values(all)(func(repo *repository) bool { return yield(repo, struct{}{}) })
	}, func(repo *repository, _ struct{}) (err error) {
		defer listed.add()
		repo.Listing, err = r.list(ctx, repo.name)
		return err
	})
	if err != nil {
		return nil, err
	}
	total := 0
	for _, repo := range all {
		total += len(repo.Tags)
	}
	resolved := newMeter(progress, "tags", total)
	err = each(ctx, r, tagsOf(all), func(repo *repository, tag *repos.Tag) error {
		defer resolved.add()
		return r.readTag(ctx, repo, tag)
	})
	if err == nil {
		err = r.dropVanished(ctx, all)
	}
	if err != nil {
		return nil, err
	}
	return all, r.readMembers(ctx, all, (*repository).listed)
}

func tagsOf(all []*repository) iter.Seq2[*repository, *repos.Tag] {
	return func(yield func(*repository, *repos.Tag) bool) {
		for _, repo := range all {
			for i := range repo.Tags {
				if !yield(repo, &repo.Tags[i]) {
					return
				}
			}
		}
	}
}

func (r *Reader) list(ctx context.Context, name model.StreamName) (listing repos.Listing, err error) {
	err = r.request(ctx, func() (err error) {
		listing, err = r.options.Adapter.List(ctx, name)
		return err
	})
	// A catalog goes on listing a repository that has lost all its tags.
	if errors.Is(err, model.ErrNotFound) && len(r.options.Repositories) == 0 {
		return repos.Listing{}, nil
	}
	if err != nil {
		return repos.Listing{}, fmt.Errorf("its tags cannot be listed: %w", err)
	}
	return listing, nil
}

// readTag leaves the digest zero if the registry says that there is no such tag.
func (r *Reader) readTag(ctx context.Context, repo *repository, tag *repos.Tag) error {
	var err error
	switch {
	case !tag.Digest.IsZero():
	case r.hasRead(repo.name):
		// Its manifest is likely at hand, and a HEAD counts as no pull.
		tag.Digest, err = r.resolve(ctx, repo.name, tag.Name)
	default:
		tag.Digest, err = r.download(ctx, repo.name, tag.Name)
	}
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return fmt.Errorf("the tag %s cannot be read: %w", tag.Name, err)
	}
	return nil
}

func (r *Reader) resolve(ctx context.Context, name model.StreamName, reference string) (digest model.Digest, err error) {
	err = r.request(ctx, func() (err error) {
		digest, err = r.options.Adapter.Resolve(ctx, name, reference)
		return err
	})
	return digest, err
}

// dropVanished drops the tags that have no manifest. Unless a second listing shows
// that such a tag was deleted meanwhile, it may name one that we cannot be served.
func (r *Reader) dropVanished(ctx context.Context, all []*repository) error {
	vanished := func(yield func(*repository, []string) bool) {
		for _, repo := range all {
			var names []string
			repo.Tags = slices.DeleteFunc(repo.Tags, func(tag repos.Tag) bool {
				if tag.Digest.IsZero() {
					names = append(names, tag.Name)
				}
				return tag.Digest.IsZero()
			})
			if len(names) > 0 && repo.unread == "" && !yield(repo, names) {
				return
			}
		}
	}
	return each(ctx, r, vanished, func(repo *repository, names []string) error {
		again, err := r.list(ctx, repo.name)
		for _, tag := range again.Tags {
			if slices.Contains(names, tag.Name) {
				return fmt.Errorf("the tag %s is listed, but has no manifest: push it again, or delete it with the registry's own tools", tag.Name)
			}
		}
		return err
	})
}

// listed returns the manifests that the registry says that the repository has.
func (repo *repository) listed() (digests []model.Digest) {
	for _, tag := range repo.Tags {
		digests = append(digests, tag.Digest)
		for _, earlier := range tag.Earlier {
			digests = append(digests, earlier.Digest)
		}
	}
	for _, manifest := range repo.Manifests {
		digests = append(digests, manifest.Digest)
	}
	return digests
}
