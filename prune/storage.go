package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// owner is the narrowest of entry, stream, namespace and cluster that holds
// all the users of a blob. With one owner for each blob, groups add up exactly.
type owner struct {
	entry Entry // none when it is a group
	group Group
}

// noOwner stands for that of a blob that no image has.
var noOwner = owner{none, none}

// storage says who owns which bytes.
type storage struct {
	blobs  *model.BlobTable
	owners []owner
	// pushed marks the blobs of a managed image, which are surely stored.
	pushed []bool
	// sizes holds each image's bytes, with those of all below it.
	sizes       []int64
	entryStored []int64
	groupStored []groupBytes
	// usedBlobs and importedBytes count the blobs that some image has, and the
	// bytes of those that were not pushed.
	usedBlobs     int
	importedBytes int64
}

func newStorage(c *catalog) storage {
	table := &c.snapshot.Blobs
	s := storage{
		blobs:       table,
		owners:      slices.Repeat([]owner{noOwner}, table.Len()),
		pushed:      make([]bool, table.Len()),
		sizes:       c.imageSizes(),
		entryStored: make([]int64, len(c.entries)),
		groupStored: make([]groupBytes, len(c.groups)),
	}
	for i, user := range c.imageOwners() {
		for _, blob := range c.images[i].Blobs {
			s.owners[blob] = c.commonOwner(s.owners[blob], user)
			s.pushed[blob] = s.pushed[blob] || c.images[i].Managed
		}
	}
	for blob := range model.BlobID(table.Len()) {
		if s.owners[blob] != noOwner {
			s.count(c, blob)
		}
	}
	return s
}

// imageOwners returns the owner of each image, which is that of any blob that it alone has.
func (c *catalog) imageOwners() []owner {
	owners := slices.Repeat([]owner{noOwner}, len(c.images))
	for e, listed := range c.entries {
		c.walk(listed.image, func(member imageID) bool {
			before := owners[member]
			owners[member] = c.commonOwner(before, owner{Entry(e), listed.group})
			return owners[member] != before
		})
	}
	return owners
}

func (s *storage) count(c *catalog, blob model.BlobID) {
	s.usedBlobs++
	size, owner := s.blobs.At(blob).Size, s.owners[blob]
	if !s.pushed[blob] {
		s.importedBytes += size
		return
	}
	if owner.entry != none {
		s.entryStored[owner.entry] += size
	} else {
		s.groupStored[owner.group].shared += size
	}
	c.forGroupAndParents(owner.group, func(g Group) { s.groupStored[g].total += size })
}

func (c *catalog) commonOwner(a, b owner) owner {
	switch {
	case a == noOwner, a == b:
		return b
	case a.group == b.group && a.entry != none && b.entry != none && c.entries[a.entry].image == c.entries[b.entry].image:
		// One image under several tags of a stream counts for the first of them.
		return owner{min(a.entry, b.entry), a.group}
	case a.group == b.group:
		return owner{none, a.group}
	case c.namespaceOf(a.group) == c.namespaceOf(b.group):
		return owner{none, c.namespaceOf(a.group)}
	}
	return owner{none, Cluster}
}

// namespaceOf returns the namespace of a stream, and any other group itself.
func (c *catalog) namespaceOf(g Group) Group {
	if parent := c.groups[g].parent; parent != Cluster {
		return parent
	}
	return g
}

// storedSize is 0 for a blob that may not be stored.
func (s *storage) storedSize(blob model.BlobID) int64 {
	if !s.pushed[blob] {
		return 0
	}
	return s.blobs.At(blob).Size
}
