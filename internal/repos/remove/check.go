package remove

import (
	"context"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/repos/inventory"
	"github.com/prune-review/prune-review/model"
)

// check is a last look at a repository, just before it loses something.
type check struct {
	unread string
	// held has what stays, with all below it. tagged has what a tag that stays names.
	held, tagged map[model.Digest]bool
	trustedUntil time.Time
}

// checkRepositories reads the batch's repositories again, unless that was done just now.
func (p *pass) checkRepositories(ctx context.Context, batch []model.ManifestWork) error {
	var names []model.StreamName
	for _, w := range batch {
		c := p.checks[w.Repository]
		if (c == nil || c.trustedUntil.IsZero() || passed(c.trustedUntil)) && !slices.Contains(names, w.Repository) {
			names = append(names, w.Repository)
		}
	}
	started := time.Now()
	current, err := p.run.job.Inventory.Reread(ctx, names)
	for name, repository := range current {
		p.checks[name] = p.newCheck(name, repository)
		p.checks[name].trustedUntil = trustedUntil(started, p.run.job.Recheck)
	}
	return err
}

func (p *pass) newCheck(name model.StreamName, now inventory.Current) *check {
	c := &check{unread: now.Unread, tagged: map[model.Digest]bool{}}
	var staying []model.Digest
	// goes reports whether work on the manifest is under way, and it was not pushed since.
	goes := func(digest model.Digest, pushed time.Time) (model.ManifestWork, bool) {
		ref := model.ManifestRef{Repository: name, Digest: digest}
		work, announced := p.announced[ref]
		return work, announced && !pushed.After(p.run.snapshot.Taken)
	}
	untagged := now.Manifests
	for _, tag := range now.Tags {
		if work, ok := goes(tag.Digest, tag.Pushed); !ok || !slices.Contains(work.Tags, tag.Name) || tag.Immutable {
			staying, c.tagged[tag.Digest] = append(staying, tag.Digest), true
		}
		untagged = append(untagged, tag.Earlier...)
	}
	for _, manifest := range untagged {
		if work, ok := goes(manifest.Digest, manifest.Created); !ok || work.Stays {
			staying = append(staying, manifest.Digest)
		}
	}
	c.held = p.run.job.Inventory.Families(staying)
	return c
}

// objection says why the work must not be done after all, if so.
func (c *check) objection(w model.ManifestWork, registry model.Capabilities) string {
	switch {
	case c.unread != "":
		return "its repository could not be read again: " + c.unread
	case !w.Stays && c.held[w.Digest]:
		return "it has gained a tag or an index, or was pushed again, since the review"
	case w.Stays && registry.Untag == model.CannotUntag, w.Stays && registry.Untag == model.UntagEndsLast && !c.tagged[w.Digest]:
		return "its manifest stays, and this registry would delete that with the tag"
	}
	return ""
}
