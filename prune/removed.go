package prune

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// removedTags finds the images behind the tags that a stream no longer has.
type removedTags struct {
	// records holds what plans and journals say was removed from each stream.
	records map[model.StreamName][]*model.RemovedRevision
	// pushedTo holds the untagged images by the stream that they were pushed to.
	pushedTo map[model.StreamName][]Entry
}

func newRemovedTags(c *catalog) removedTags {
	x := removedTags{map[model.StreamName][]*model.RemovedRevision{}, map[model.StreamName][]Entry{}}
	for _, records := range [][]model.RemovedRevision{c.snapshot.Removed, c.trashedRevisions()} {
		for i := range records {
			x.records[records[i].Stream] = append(x.records[records[i].Stream], &records[i])
		}
	}
	for e := Entry(c.revisions); int(e) < len(c.entries); e++ {
		if image := &c.images[c.entries[e].image]; image.Managed && !c.tagsAreKnown(c.entries[e].image) {
			x.pushedTo[image.Origin] = append(x.pushedTo[image.Origin], e)
		}
	}
	return x
}

// formerImage is an entry that a removed tag named, or may have named.
type formerImage struct {
	entry Entry
	// why is the step from the tag to the entry.
	why     string
	guessed bool
}

// formerImages returns what the matching tags named, of those that the stream lacks.
func (c *catalog) formerImages(name model.StreamName, pattern model.Glob) []formerImage {
	var found []formerImage
	var lastKnown time.Time
	recorded := map[model.Digest]bool{}
	for _, record := range c.records[name] {
		recorded[record.Digest] = true
		if !record.Newest || !pattern.Match(record.Tag) || c.hasTag(name, record.Tag) {
			continue
		}
		if record.AsOf.After(lastKnown) {
			lastKnown = record.AsOf
		}
		for _, e := range c.servingEntries(record.Digest) {
			former := formerImage{entry: e, why: name.String() + ":" + record.Tag + " named this image until the tag was removed"}
			if !slices.Contains(found, former) {
				found = append(found, former)
			}
		}
	}
	if !pattern.IsLiteral() {
		// Any tag that went unrecorded may have matched.
		return c.addGuesses(found, name, func(image *model.Image) bool { return !recorded[image.Digest] })
	}
	if c.hasTag(name, string(pattern)) {
		return nil
	}
	// Since its last record, the tag may have been pushed and removed again.
	return c.addGuesses(found, name, func(image *model.Image) bool { return !image.Created.Before(lastKnown) })
}

// addGuesses adds the stream's untagged images that may be meant too.
func (c *catalog) addGuesses(known []formerImage, name model.StreamName, mayBeMeant func(*model.Image) bool) []formerImage {
	all, why := known, "no plan or journal rules out that a removed tag of "+name.String()+" named this image, which was pushed there"
	for _, e := range c.pushedTo[name] {
		isKnown := slices.ContainsFunc(known, func(former formerImage) bool { return former.entry == e })
		if !isKnown && mayBeMeant(&c.images[c.entries[e].image]) {
			all = append(all, formerImage{entry: e, why: why, guessed: true})
		}
	}
	return all
}

func (c *catalog) hasTag(name model.StreamName, tagName string) bool {
	s := c.byName[name]
	if s == nil {
		return false
	}
	t := s.tag(tagName)
	return t != nil && len(t.Revisions) > 0
}
