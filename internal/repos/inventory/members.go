package inventory

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// wanted is the manifests to read next in each repository.
type wanted map[*repository][]model.Digest

// unread yields each of them once, unless it has been read.
func (w wanted) unread() iter.Seq2[*repository, model.Digest] {
	for repo, digests := range w {
		var fresh []model.Digest
		once := make(map[model.Digest]bool, len(digests))
		for _, digest := range digests {
			if !once[digest] && !repo.members[digest] && !repo.absent[digest] {
				once[digest], fresh = true, append(fresh, digest)
			}
		}
		w[repo] = fresh
	}
	return func(yield func(*repository, model.Digest) bool) {
		for repo, digests := range w {
			for _, digest := range digests {
				if !yield(repo, digest) {
					return
				}
			}
		}
	}
}

// readMembers reads some manifests of each repository, and all below them.
func (r *Reader) readMembers(ctx context.Context, all []*repository, first func(*repository) []model.Digest) error {
	next := wanted{}
	for _, repo := range all {
		next[repo] = first(repo)
	}
	for len(next) > 0 {
		now := next
		next = wanted{}
		err := each(ctx, r, now.unread(), func(repo *repository, digest model.Digest) error {
			m, err := r.load(ctx, model.ManifestRef{Repository: repo.name, Digest: digest})
			r.mu.Lock()
			defer r.mu.Unlock()
			switch {
			case errors.Is(err, model.ErrNotFound):
				repo.absent[digest] = true // a mirror may leave some platforms of an index out
			case err != nil:
				return fmt.Errorf("the manifest %s cannot be read: %w", digest, err)
			default:
				repo.members[digest] = true
				for _, child := range m.children {
					next[repo] = append(next[repo], child.Digest)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for repo, tag := range tagsOf(all) {
		if repo.unread == "" && !repo.members[tag.Digest] {
			repo.unread = fmt.Sprintf("the tag %s names %s, which the registry does not serve", tag.Name, tag.Digest)
		}
	}
	return nil
}

// readUntagged reads what a listing may not show: the manifests that users
// name, the subjects of signatures, and every referrer.
func (r *Reader) readUntagged(ctx context.Context, all []*repository, named map[model.ManifestRef]bool) error {
	byName, doubtful := map[model.StreamName]*repository{}, wanted{}
	for _, repo := range all {
		byName[repo.name] = repo
		for digest := range repo.members {
			if subject := r.manifests[digest].subject; !subject.IsZero() {
				doubtful[repo] = append(doubtful[repo], subject)
			}
		}
	}
	for ref := range named {
		doubtful[byName[ref.Repository]] = append(doubtful[byName[ref.Repository]], ref.Digest)
	}
	for repo, tag := range tagsOf(all) {
		if subject := prune.SignedDigest(tag.Name); !subject.IsZero() {
			doubtful[repo] = append(doubtful[repo], subject)
		}
	}
	found := wanted{}
	// The cache tells what a manifest is, but not whether a repository has it.
	err := each(ctx, r, doubtful.unread(), func(repo *repository, digest model.Digest) error {
		_, err := r.resolve(ctx, repo.name, digest.String())
		if errors.Is(err, model.ErrNotFound) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("cannot tell whether it has the manifest %s: %w", digest, err)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		found[repo] = append(found[repo], digest)
		return nil
	})
	for asked := map[model.ManifestRef]bool{}; err == nil; {
		if err = r.readMembers(ctx, all, func(repo *repository) []model.Digest { return found[repo] }); err != nil {
			break
		}
		if found, err = r.findReferrers(ctx, all, asked); len(found) == 0 {
			break
		}
	}
	return err
}

// findReferrers asks for the referrers of each member that was not asked about yet.
func (r *Reader) findReferrers(ctx context.Context, all []*repository, asked map[model.ManifestRef]bool) (wanted, error) {
	found := wanted{}
	subjects := func(yield func(*repository, model.ManifestRef) bool) {
		for _, repo := range all {
			for digest := range repo.members {
				if !r.options.Adapter.MayListReferrers() {
					return
				}
				if ref := (model.ManifestRef{Repository: repo.name, Digest: digest}); !asked[ref] {
					asked[ref] = true
					if !yield(repo, ref) {
						return
					}
				}
			}
		}
	}
	err := each(ctx, r, subjects, func(repo *repository, subject model.ManifestRef) error {
		var referrers []model.Digest
		err := r.request(ctx, func() (err error) {
			referrers, err = r.options.Adapter.Referrers(ctx, subject)
			return err
		})
		if err != nil {
			return fmt.Errorf("the referrers of %s cannot be listed: %w", subject.Digest, err)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(referrers) > 0 {
			found[repo] = append(found[repo], referrers...)
		}
		return nil
	})
	return found, err
}
