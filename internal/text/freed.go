package text

// FreedSize is Size for bytes that a run frees. Unless they were measured in the
// storage, they are only what the Images claim.
func FreedSize(bytes int64, measured bool) string {
	if measured || bytes == 0 {
		return Size(bytes)
	}
	return "about " + Size(bytes)
}
