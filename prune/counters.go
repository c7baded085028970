package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// counters keep the bytes true as verdicts change. A change spreads only when a
// count crosses zero, so a toggle costs one image's layers.
type counters struct {
	imageHolds  []int32 // kept entries, image rules and held indexes that hold each image
	blobHolds   []int32 // held images that have each blob
	entryFreed  []int64
	groupCounts []groupCount

	deletedRevisions, deletedImages, deletedBlobs int
	deletedImportedBytes                          int64
}

// newCounters starts from nothing being kept.
func newCounters(c *catalog) counters {
	n := counters{
		imageHolds:  make([]int32, len(c.images)),
		blobHolds:   make([]int32, c.blobs.Len()),
		entryFreed:  slices.Clone(c.entryStored),
		groupCounts: make([]groupCount, len(c.groups)),

		deletedRevisions: c.revisions, deletedImages: len(c.images), deletedBlobs: c.usedBlobs,
		deletedImportedBytes: c.importedBytes,
	}
	for g := range n.groupCounts {
		n.groupCounts[g] = groupCount{deleted: int(c.groups[g].end - c.groups[g].first), freed: c.groupStored[g]}
	}
	return n
}

func (n counters) cloneCounters() counters {
	n.imageHolds, n.blobHolds = slices.Clone(n.imageHolds), slices.Clone(n.blobHolds)
	n.entryFreed, n.groupCounts = slices.Clone(n.entryFreed), slices.Clone(n.groupCounts)
	return n
}

// holdChange is 1 for a hold that begins, -1 for one that ends, and else 0.
func holdChange(was, is bool) int {
	switch {
	case was == is:
		return 0
	case is:
		return 1
	}
	return -1
}

// crossed applies delta and reports whether the count left or reached zero.
func crossed(count *int32, delta int) bool {
	before := *count
	*count += int32(delta)
	return before == 0 || *count == 0
}

// imageChanges are the holds on images that are still to be counted.
type imageChanges struct{ begun, ended []imageID }

func (c *imageChanges) add(image imageID, delta int) {
	if delta > 0 {
		c.begun = append(c.begun, image)
	} else if delta < 0 {
		c.ended = append(c.ended, image)
	}
}

// countImages empties the changes. It goes in the snapshot's order, which is
// that of the images and their blobs in memory.
func (r *Review) countImages(c *imageChanges) {
	slices.Sort(c.begun)
	slices.Sort(c.ended)
	for _, image := range c.begun {
		r.countImage(image, 1)
	}
	for _, image := range c.ended {
		r.countImage(image, -1)
	}
	c.begun, c.ended = c.begun[:0], c.ended[:0]
}

func (r *Review) countEntry(e Entry, delta int) {
	r.countRow(e, delta)
	r.countImage(r.entries[e].image, delta)
}

func (r *Review) countRow(e Entry, delta int) {
	if delta == 0 {
		return
	}
	if int(e) < r.revisions {
		r.deletedRevisions -= delta
	}
	r.forGroupAndParents(r.entries[e].group, func(g Group) { r.groupCounts[g].deleted -= delta })
}

// countImage cannot release indexes that name each other, once they are held. No
// push can make such a cycle, and the mistake only keeps.
func (r *Review) countImage(image imageID, delta int) {
	if delta == 0 {
		return
	}
	r.walk(image, func(member imageID) bool {
		if !crossed(&r.imageHolds[member], delta) {
			return false
		}
		r.deletedImages -= delta
		for _, blob := range r.images[member].Blobs {
			if crossed(&r.blobHolds[blob], delta) {
				r.countBlob(blob, delta)
			}
		}
		return true
	})
}

func (r *Review) countBlob(blob model.BlobID, delta int) {
	r.deletedBlobs -= delta
	size, owner := int64(delta)*r.blobs.At(blob).Size, r.owners[blob]
	if !r.pushed[blob] {
		r.deletedImportedBytes -= size
		return
	}
	if owner.entry != none {
		r.entryFreed[owner.entry] -= size
	} else {
		r.groupCounts[owner.group].freed.shared -= size
	}
	r.forGroupAndParents(owner.group, func(g Group) { r.groupCounts[g].freed.total -= size })
}

// freeable is 0 when the policy leaves the registry alone.
func (r *Review) freeable(size int64) int64 {
	if r.policy.KeepBlobs {
		return 0
	}
	return size
}

// Summary counts the plan as it stands, in constant time.
func (r *Review) Summary() model.Summary {
	summary := model.Summary{
		Revisions:       r.revisions,
		DeleteRevisions: r.deletedRevisions,
		DeleteImages:    r.deletedImages,
		StoredBytes:     r.groupStored[Cluster].total,
		FreedBytes:      r.freeable(r.groupCounts[Cluster].freed.total),
		ImportedBytes:   r.freeable(r.deletedImportedBytes),
	}
	if r.registry != nil {
		summary.DeleteBlobs = r.deletedBlobs // for its own collector to delete
	} else if !r.policy.KeepBlobs {
		// Each image's manifest is a blob too.
		summary.DeleteBlobs = r.deletedBlobs + r.deletedImages
	}
	return summary
}
