package storage

import (
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Split divides all that is stored, in bytes.
type Split struct {
	// Trashed is what only the trash holds, and the review does not delete.
	Kept, ToDelete, Trashed, Orphaned, Uploads int64
}

// Total is the sum of the parts.
func (s Split) Total() int64 { return s.Kept + s.ToDelete + s.Trashed + s.Orphaned + s.Uploads }

// Split divides the recorded blobs by a review's verdicts.
func (c *Comparison) Split(review *prune.Review) Split {
	split := Split{Orphaned: c.OrphanBytes, Uploads: c.UploadBytes}
	// The review may be older than the comparison, and know of Images that have gone since.
	records := NewRecords(c.Snapshot)
	recordedSize := func(digest model.Digest) int64 {
		if !records.Has(digest) {
			return 0
		}
		return c.Listing.Size(digest)
	}
	trashed := onlyInTrash(review)
	for event := range review.Deletions() {
		if event.Step == model.StepBlobs {
			split.ToDelete += recordedSize(event.Digest)
			delete(trashed, event.Digest)
		}
	}
	for digest := range trashed {
		split.Trashed += recordedSize(digest)
	}
	split.Kept = c.StoredBytes - split.Orphaned - split.ToDelete - split.Trashed
	return split
}

// onlyInTrash returns the blobs that the trash needs, and nothing else that stays.
func onlyInTrash(review *prune.Review) map[model.Digest]bool {
	blobs, namespace := map[model.Digest]bool{}, review.Snapshot().State.Namespace
	recorded := map[model.Digest]bool{}
	for _, entry := range review.Trash() {
		recorded[entry.Digest] = true
	}
	// An image with a sound record is reviewed as untagged; any other, in its stream there.
	inTrash := func(row prune.Row) bool {
		if row.Tag == "" {
			return recorded[row.Digest]
		}
		return row.Stream.Namespace == namespace
	}
	for e := range prune.Entry(review.Len()) {
		if row := review.Row(e); inTrash(row) {
			for _, digest := range review.Needs(row.Digest) {
				blobs[digest] = true
			}
		}
	}
	for e := prune.Entry(0); len(blobs) > 0 && int(e) < review.Len(); e++ {
		if row := review.Row(e); !inTrash(row) && row.Verdict != model.VerdictDelete {
			for _, digest := range review.Needs(row.Digest) {
				delete(blobs, digest)
			}
		}
	}
	return blobs
}

// Part is one share of a Split, for people.
type Part struct {
	Name, Meaning string
	Bytes         int64
}

// Parts names the shares.
func (s Split) Parts() []Part {
	return []Part{
		{Name: "kept", Bytes: s.Kept, Meaning: "images that the plan keeps"},
		{Name: "to delete", Bytes: s.ToDelete, Meaning: "images that the plan deletes"},
		{Name: "trashed", Bytes: s.Trashed, Meaning: "only the trash holds it"},
		{Name: "orphaned", Bytes: s.Orphaned, Meaning: "no image records it"},
		{Name: "uploads", Bytes: s.Uploads, Meaning: "pushes that did not finish"},
	}
}
