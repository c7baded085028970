package inventory

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/model"
)

const (
	// maxCacheBytes leaves 20 KiB for the manifest and the config of each of 100,000 tags.
	maxCacheBytes = 2 << 30
	// subfolders counts those of the cache: one for each first byte of a digest.
	subfolders = 256
)

// cache is a folder of manifests and configs, each named by its digest. A file is
// checked against its name, so one that is torn or changed only costs a download.
// With no folder it keeps nothing.
type cache struct {
	folder string
	limit  int64

	mu sync.Mutex
	// grown holds the subfolders that were written to since the last trim.
	grown map[string]bool
}

func newCache(folder string) *cache {
	return &cache{folder: folder, limit: maxCacheBytes, grown: map[string]bool{}}
}

func (c *cache) path(digest model.Digest) string {
	hex := digest.String()[len("sha256:"):]
	return filepath.Join(c.folder, hex[:2], hex)
}

func (c *cache) exists() bool {
	_, err := os.Stat(c.folder)
	return err == nil
}

// read returns nil for what the cache lacks.
func (c *cache) read(digest model.Digest) []byte {
	if c.folder == "" {
		return nil
	}
	content, err := os.ReadFile(c.path(digest))
	if err != nil || model.DigestOf(content) != digest {
		return nil
	}
	return content
}

// write ignores a failure: a review needs no cache.
func (c *cache) write(digest model.Digest, content []byte) {
	if c.folder == "" {
		return
	}
	path := c.path(digest)
	if os.WriteFile(path, content, 0o600) != nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, content, 0o600)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.grown[filepath.Dir(path)] = true
}

// trim removes the oldest files that are over the limit. Digests spread evenly, so
// each subfolder has an equal share, and only those that have grown are listed.
func (c *cache) trim() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for subfolder := range c.grown {
		_ = folders.Trim(subfolder, c.limit/subfolders, isDigest)
	}
	clear(c.grown)
}

func isDigest(hex string) bool {
	_, err := model.ParseDigest("sha256:" + hex)
	return err == nil
}
