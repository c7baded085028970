package prune

import "github.com/prune-review/prune-review/model"

// WouldFree returns the bytes that are deleted with e alone: Row.Frees, or for a
// kept entry what that would be if it were marked.
func (r *Review) WouldFree(e Entry) int64 {
	if r.deleted[e] {
		return r.freeable(r.entryFreed[e])
	}
	if image := r.entries[e].image; image == none || r.imageHolds[image] > 1 {
		return 0
	}
	return r.freeable(r.entryStored[e])
}

// SizeOf returns the stored bytes of the entries' images, with each blob counted once.
func (r *Review) SizeOf(entries []Entry) (bytes int64) {
	counted := make([]bool, r.blobs.Len())
	count := func(blob model.BlobID) {
		if !counted[blob] {
			counted[blob], bytes = true, bytes+r.storedSize(blob)
		}
	}
	for _, e := range entries {
		for member := range r.family(r.entries[e].image) {
			for _, blob := range r.images[member].Blobs {
				count(blob)
			}
		}
	}
	return bytes
}
