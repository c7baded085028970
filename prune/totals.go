package prune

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
func (r *Review) SizeOf(entries []Entry) int64 {
	set := r.newBlobSet(r.storedSize)
	for _, e := range entries {
		set.add(r.entries[e].image)
	}
	return set.bytes
}
