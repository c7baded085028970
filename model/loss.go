package model

// Loss is what a plan gives up, whether its run deletes the content or leaves
// that to a later one.
type Loss struct {
	// Revisions and Untagged count the entries that go, out of AllRevisions and AllUntagged.
	Revisions, AllRevisions int
	Untagged, AllUntagged   int
	// Bytes is the size of the stored blobs that no kept entry has.
	Bytes int64
}
