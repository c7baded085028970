package sandbox

import "maps"

// AddBlob stores a blob that no Image records, as a push that stopped leaves one.
func (c *Cluster) AddBlob(digest string, size int64) {
	defer c.lock()()
	c.storage.blobs[digest] = size
}

// StoredBlobs returns the size of every stored blob, by digest.
func (c *Cluster) StoredBlobs() map[string]int64 {
	defer c.lock()()
	return maps.Clone(c.storage.blobs)
}
