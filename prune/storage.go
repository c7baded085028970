package prune

import "github.com/prune-review/prune-review/model"

// owner is the narrowest of entry, stream, namespace and cluster that holds
// all the users of a blob. With one owner for each blob, groups add up exactly.
type owner struct {
	entry Entry // none when it is a group
	group Group
}

// storage says who owns which bytes.
type storage struct {
	blobs  *model.BlobTable
	owners []owner
	// pushed marks the blobs of a managed image, which are surely stored.
	pushed []bool
	// sizes holds each image's bytes, with those of its children, but not those of a nested index.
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
		owners:      make([]owner, table.Len()),
		pushed:      make([]bool, table.Len()),
		sizes:       make([]int64, len(c.images)),
		entryStored: make([]int64, len(c.entries)),
		groupStored: make([]groupBytes, len(c.groups)),
	}
	used := make([]bool, table.Len())
	for i, listed := range c.entries {
		user := owner{Entry(i), listed.group}
		for member := range c.family(listed.image) {
			for _, blob := range c.images[member].Blobs {
				if !used[blob] {
					used[blob], s.owners[blob] = true, user
				}
				s.owners[blob] = c.commonOwner(s.owners[blob], user)
				s.pushed[blob] = s.pushed[blob] || c.images[member].Managed
			}
		}
	}
	for image := range imageID(len(c.images)) {
		if !c.isNested(image) {
			s.sizes[image] = c.familySize(image)
		}
	}
	for blob := range model.BlobID(table.Len()) {
		if used[blob] {
			s.count(c, blob)
		}
	}
	return s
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
	case a.group == b.group && a.entry != none && c.entries[a.entry].image == c.entries[b.entry].image:
		// One image under several tags of a stream counts for the first of them.
		return a
	case a.group == b.group:
		return owner{none, a.group}
	}
	if namespace := c.groups[b.group].parent; namespace == a.group || namespace == c.groups[a.group].parent {
		return owner{none, namespace}
	}
	return owner{none, Cluster}
}

// storedSize is 0 for a blob that may not be stored.
func (s *storage) storedSize(blob model.BlobID) int64 {
	if !s.pushed[blob] {
		return 0
	}
	return s.blobs.At(blob).Size
}

func (c *catalog) familySize(image imageID) (size int64) {
	for _, blob := range c.familyBlobs(image) {
		size += c.snapshot.Blobs.At(blob).Size
	}
	return size
}

// sizeOf returns an image's bytes, with those of all below it. A nested index is
// added up only now, since doing so for each of a chain takes the square of its depth.
func (r *Review) sizeOf(image imageID) int64 {
	if r.isNested(image) {
		return r.familySize(image)
	}
	return r.sizes[image]
}
