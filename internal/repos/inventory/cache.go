package inventory

import (
	"os"
	"path/filepath"

	"github.com/prune-review/prune-review/model"
)

// cache is a folder of manifests and configs, each named by its digest. A file is
// checked against its name, so one that is torn or changed only costs a download.
// The empty cache keeps nothing.
type cache string

func (c cache) path(digest model.Digest) string {
	hex := digest.String()[len("sha256:"):]
	return filepath.Join(string(c), hex[:2], hex)
}

func (c cache) exists() bool {
	_, err := os.Stat(string(c))
	return err == nil
}

// read returns nil for what the cache lacks.
func (c cache) read(digest model.Digest) []byte {
	if c == "" {
		return nil
	}
	content, err := os.ReadFile(c.path(digest))
	if err != nil || model.DigestOf(content) != digest {
		return nil
	}
	return content
}

// write ignores a failure: a review needs no cache.
func (c cache) write(digest model.Digest, content []byte) {
	if c == "" {
		return
	}
	path := c.path(digest)
	if os.WriteFile(path, content, 0o600) != nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, content, 0o600)
	}
}
