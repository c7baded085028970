package prune

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Entry is one row of a review: a revision, or an image that neither a stream
// nor an index lists. Revisions come first, by namespace, stream, tag and position.
type Entry int32

// imageID is a position in Snapshot.Images.
type imageID int32

// none stands for no entry, image or tag.
const none = -1

type entry struct {
	group Group
	tag   int32   // none for an untagged image
	image imageID // none when the Image does not exist
}

type stream struct {
	*model.Stream
	age  time.Duration
	tags []tag // a part of catalog.tags
	// newestFirst returns the tags that a rule can rank. It sorts them on first use.
	newestFirst func() []*tag
	// tagNames returns the names of tags. It packs them on first use.
	tagNames func() []string
	// missingRequests are the active users' references to tags that it lacks.
	missingRequests []hold
}

type tag struct {
	*model.Tag
	id      int32
	stream  *stream
	head    Entry        // its revisions follow; meaningless if it has none
	aliased bool         // it is an alias, or an alias tracks it
	signs   model.Digest // the image that a signature tag belongs to
	// These two are copied from Tag, so that a trial does not wait for that memory.
	ageSource model.AgeSource
	revisions int32
}

// catalog is what a review knows before any policy. It never changes, so
// reviews of one snapshot share it.
type catalog struct {
	snapshot *model.Snapshot
	streams  []stream
	tags     []tag
	entries  []entry
	groups   []group
	// revisions is the number of entries that are revisions.
	revisions int
	byName    map[model.StreamName]*stream

	imageIndex
	trashIndex
	repositories
	storage
	removedTags
	resolved

	// Only explanations need these, so they are made on first use.
	ownerIndex func() *ownerIndex
	blobImages func() []int32
}

func newCatalog(snapshot *model.Snapshot) *catalog {
	c := &catalog{snapshot: snapshot, imageIndex: newImageIndex(snapshot.Images)}
	c.trashIndex = newTrashIndex(snapshot, &c.imageIndex)
	c.addStreams()
	c.revisions = len(c.entries)
	c.addUntagged()
	c.addGroups()
	c.linkListings()
	c.repositories = newRepositories(c)
	c.storage = newStorage(c)
	c.removedTags = newRemovedTags(c)
	c.resolved = resolveAll(c)
	c.linkManifests()
	c.ownerIndex = sync.OnceValue(func() *ownerIndex { return newOwnerIndex(c) })
	c.blobImages = sync.OnceValue(c.countBlobImages)
	return c
}

func (c *catalog) addStreams() {
	tags, revisions := 0, 0
	c.streams = c.reviewedStreams()
	for i := range c.streams {
		for _, t := range c.streams[i].Tags {
			tags++
			revisions += len(t.Revisions)
		}
	}
	slices.SortFunc(c.streams, func(a, b stream) int { return a.Name.Compare(b.Name) })
	// Streams hold slices of c.tags, so it must never be moved by growing.
	c.tags, c.entries = make([]tag, 0, tags), make([]entry, 0, revisions)
	c.byName = make(map[model.StreamName]*stream, len(c.streams))
	for i := range c.streams {
		c.byName[c.streams[i].Name] = &c.streams[i]
		c.addTags(&c.streams[i])
	}
}

func (c *catalog) addTags(s *stream) {
	first := len(c.tags)
	for i := range s.Tags {
		c.tags = append(c.tags, tag{Tag: &s.Tags[i], stream: s, signs: SignedDigest(s.Tags[i].Name)})
	}
	s.tags, s.newestFirst, s.tagNames = c.tags[first:], sync.OnceValue(s.sortNewestFirst), sync.OnceValue(s.packTagNames)
	slices.SortFunc(s.tags, func(a, b tag) int { return strings.Compare(a.Name, b.Name) })
	for i := range s.tags {
		t := &s.tags[i]
		t.id, t.head = int32(first+i), Entry(len(c.entries))
		t.ageSource, t.revisions = t.Age, int32(len(t.Revisions))
		for _, revision := range t.Revisions {
			c.entries = append(c.entries, entry{tag: t.id, image: c.imageOf(revision.Digest)})
		}
		if target := s.aliasTarget(t.Spec); target != nil {
			t.aliased, target.aliased = true, true
		}
	}
}

// addUntagged gives every image that no entry reaches an entry of its own.
func (c *catalog) addUntagged() {
	reached := make([]bool, len(c.images))
	reach := func(image imageID) {
		c.walk(image, func(member imageID) bool {
			isNew := !reached[member]
			reached[member] = true
			return isNew
		})
	}
	for _, e := range c.entries {
		reach(e.image)
	}
	// A child needs an entry only in a cycle of indexes, so children come last.
	for _, childrenToo := range []bool{false, true} {
		for i := range c.images {
			if !reached[i] && (childrenToo || len(c.parents[c.images[i].Digest]) == 0) {
				c.entries = append(c.entries, entry{tag: none, image: imageID(i)})
				reach(imageID(i))
			}
		}
	}
	slices.SortFunc(c.entries[c.revisions:], func(a, b entry) int {
		x, y := &c.images[a.image], &c.images[b.image]
		return cmp.Or(strings.Compare(c.untaggedGroup(a.image), c.untaggedGroup(b.image)), c.origin(a.image).Compare(c.origin(b.image)),
			y.Created.Compare(x.Created), x.Digest.Compare(y.Digest))
	})
}

// tag returns the stream's tag of that name, or nil.
func (s *stream) tag(name string) *tag {
	if i, found := slices.BinarySearchFunc(s.tags, name, func(t tag, name string) int { return strings.Compare(t.Name, name) }); found {
		return &s.tags[i]
	}
	return nil
}

// aliasTarget returns the tag of this stream that the spec tag tracks, or nil.
func (s *stream) aliasTarget(spec *model.SpecTag) *tag {
	if spec == nil || spec.Kind != model.FromStreamTag || cmp.Or(spec.Namespace, s.Name.Namespace) != s.Name.Namespace {
		return nil
	}
	name, tagName, qualified := strings.Cut(spec.From, ":")
	if !qualified {
		return s.tag(name)
	}
	if name != s.Name.Name {
		return nil
	}
	return s.tag(tagName)
}

// all yields the tag's entries with their revisions, newest first.
func (t *tag) all() iter.Seq2[Entry, model.Revision] {
	return func(yield func(Entry, model.Revision) bool) {
		for i, revision := range t.Revisions {
			if !yield(t.head+Entry(i), revision) {
				return
			}
		}
	}
}

// revisionsOf is tag.all for a tag that need not exist.
func (c *catalog) revisionsOf(key tagKey) iter.Seq2[Entry, model.Revision] {
	if t := c.tagNamed(key); t != nil {
		return t.all()
	}
	return func(func(Entry, model.Revision) bool) {}
}

// tagNamed returns nil for a tag that does not exist.
func (c *catalog) tagNamed(key tagKey) *tag {
	if s := c.byName[key.stream]; s != nil {
		return s.tag(key.name)
	}
	return nil
}

// tagOf returns nil for an untagged image.
func (c *catalog) tagOf(e Entry) *tag {
	if id := c.entries[e].tag; id != none {
		return &c.tags[id]
	}
	return nil
}

// streamOf returns nil for an untagged image.
func (c *catalog) streamOf(e Entry) *stream {
	if t := c.tagOf(e); t != nil {
		return t.stream
	}
	return nil
}
