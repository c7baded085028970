package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// repositories is what the catalog of any registry adds. There a manifest is
// deleted from each repository on its own, and takes its tags with it.
type repositories struct {
	// registry is nil for a cluster's streams.
	registry *model.Registry
	// copies holds the repositories that have an untagged entry.
	copies map[Entry][]model.StreamName
	// unlisted holds the images that stay in a repository which has them untagged,
	// because their only entries are elsewhere.
	unlisted map[model.ManifestRef]bool
	// unlistedIn has one such repository for each of those images.
	unlistedIn map[imageID]model.StreamName
	// sharers holds, for a revision, the entries that deleting it would damage.
	sharers map[Entry][]Entry
	// referred holds, for an untagged referrer, the entries of its subject.
	referred map[Entry][]Entry
	// sharesManifest is here because the table of rules cannot refer to a set made from it.
	sharesManifest RuleSet
}

func newRepositories(c *catalog) repositories {
	x := repositories{registry: c.snapshot.Registry, sharesManifest: setOf(model.RuleSharesManifest)}
	if x.registry == nil {
		return x
	}
	x.copies, x.unlisted, x.unlistedIn = map[Entry][]model.StreamName{}, map[model.ManifestRef]bool{}, map[imageID]model.StreamName{}
	x.sharers, x.referred = map[Entry][]Entry{}, map[Entry][]Entry{}
	for _, s := range c.streams {
		for _, digest := range x.registry.Untagged[s.Name] {
			x.addUntagged(c, s.Name, c.imageOf(digest))
		}
	}
	for i := range c.tags {
		if t := &c.tags[i]; t.signs.IsZero() && len(t.Revisions) > 0 {
			if subject := x.registry.Subjects[t.Revisions[0].Digest]; c.imageOf(subject) != none {
				t.signs = subject
			}
		}
	}
	return x
}

func (x *repositories) addUntagged(c *catalog, repository model.StreamName, image imageID) {
	if image != none && c.isUntagged(image) {
		x.copies[c.firstListing[image]] = append(x.copies[c.firstListing[image]], repository)
		return
	}
	for _, member := range c.family(image) {
		x.unlisted[model.ManifestRef{Repository: repository, Digest: c.images[member].Digest}] = true
		x.unlistedIn[member] = repository
	}
}

// repositoriesOf returns the repositories from which deleting e deletes.
func (c *catalog) repositoriesOf(e Entry) []model.StreamName {
	if s := c.streamOf(e); s != nil {
		return []model.StreamName{s.Name}
	}
	return c.copies[e]
}

// linkManifests adds the dependencies between the entries of any registry.
func (c *catalog) linkManifests() {
	if c.registry == nil {
		return
	}
	for i := range c.streams {
		c.linkSharers(&c.streams[i])
	}
	for e := Entry(c.revisions); int(e) < len(c.entries); e++ {
		if subject, ok := c.registry.Subjects[c.identify(e).digest]; ok {
			c.dependOn(c.referred, e, c.servingEntries(subject)...)
		}
	}
}

func (c *catalog) dependOn(list map[Entry][]Entry, e Entry, others ...Entry) {
	for _, other := range others {
		if other != e {
			list[e] = append(list[e], other)
			c.dependents[other] = append(c.dependents[other], e)
		}
	}
}

func (c *catalog) linkSharers(s *stream) {
	byDigest := map[model.Digest][]Entry{}
	for i := range s.tags {
		for e, revision := range s.tags[i].all() {
			byDigest[revision.Digest] = append(byDigest[revision.Digest], e)
		}
	}
	for digest, same := range byDigest {
		var indexes []Entry
		for _, index := range c.ancestors(digest) {
			indexes = append(indexes, byDigest[c.images[index].Digest]...)
			if e := c.firstListing[index]; slices.Contains(c.copies[e], s.Name) {
				indexes = append(indexes, e)
			}
		}
		for i, e := range same {
			switch {
			case c.registry.Untag == model.CannotUntag:
				// In a ring, one that stays keeps all, with a link for each and not for each pair.
				c.dependOn(c.sharers, e, same[(i+1)%len(same)])
			case !c.isTag(e):
				c.dependOn(c.sharers, e, same...)
			case c.registry.Untag == model.UntagKeepsDigest:
				continue
			default:
				// The manifest would go with its last tag, though an earlier revision keeps it.
				c.dependOn(c.sharers, e, slices.DeleteFunc(slices.Clone(same), c.isTag)...)
			}
			c.dependOn(c.sharers, e, indexes...)
		}
	}
}

// isTag reports whether a revision is the one that its tag names now.
func (c *catalog) isTag(e Entry) bool { return e == c.tagOf(e).head }
