package storage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// DefaultOrphanAge is far longer than any push takes.
const DefaultOrphanAge = 24 * time.Hour

// Comparison is what a storage holds, against what the Images record. It never changes.
type Comparison struct {
	Listing  *Listing
	Snapshot *model.Snapshot
	// Now is the time for every age, and MinAge the age from which an orphan may go.
	Now    time.Time
	MinAge time.Duration
	// StoredBytes is that of all blobs, the orphans among them.
	StoredBytes, OrphanBytes, UploadBytes int64
	// Orphans and Uploads have the largest first.
	Orphans []*Blob
	Uploads []*Upload
	Damaged []Damage
}

// Compare needs a listing that was made before the review's snapshot, and has passed Match.
func Compare(listing *Listing, review *prune.Review, minAge time.Duration) *Comparison {
	snapshot := review.Snapshot()
	c := &Comparison{Listing: listing, Snapshot: snapshot, Now: listing.Started, MinAge: minAge, Damaged: findDamage(listing, review)}
	if snapshot.Taken.Before(c.Now) {
		c.Now = snapshot.Taken
	}
	recorded := NewRecords(snapshot)
	for blob := range listing.blobs.all() {
		c.StoredBytes += blob.Size
		if !recorded.Has(blob.Digest) {
			c.Orphans = append(c.Orphans, blob)
			c.OrphanBytes += blob.Size
		}
	}
	slices.SortFunc(c.Orphans, func(a, b *Blob) int { return cmp.Or(cmp.Compare(b.Size, a.Size), a.Digest.Compare(b.Digest)) })
	c.Uploads = slices.SortedFunc(maps.Values(listing.uploads), func(a, b *Upload) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.ID, b.ID))
	})
	for _, upload := range c.Uploads {
		c.UploadBytes += upload.Size
	}
	return c
}

// Cutoff is the time before which an orphan must last have been touched.
func (c *Comparison) Cutoff() time.Time { return c.Now.Add(-c.MinAge) }

// Old reports whether an orphan and all its links are old enough for it to go.
func (c *Comparison) Old(orphan *Blob) bool { return orphan.touched < c.Cutoff().Unix() }
