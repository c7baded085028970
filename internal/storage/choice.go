package storage

import "github.com/prune-review/prune-review/model"

// Choice is which of a comparison's orphans go: the old ones, less those that
// the user keeps. Nothing can add a recent one.
type Choice struct {
	Comparison *Comparison
	Kept       map[model.Digest]bool
}

// Deletes reports whether an orphan goes.
func (c Choice) Deletes(orphan *Blob) bool { return c.Comparison.Old(orphan) && !c.Kept[orphan.Digest] }

// Blobs returns the orphans that go.
func (c Choice) Blobs() (blobs []model.Blob) {
	for _, orphan := range c.Comparison.Orphans {
		if c.Deletes(orphan) {
			blobs = append(blobs, model.Blob{Digest: orphan.Digest, Size: orphan.Size})
		}
	}
	return blobs
}

// Bytes adds up the sizes.
func Bytes(blobs []model.Blob) (bytes int64) {
	for _, blob := range blobs {
		bytes += blob.Size
	}
	return bytes
}
