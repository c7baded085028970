package folders

import (
	"os"
	"path/filepath"

	"github.com/prune-review/prune-review/model"
)

// FirstSeenFile is the record of when each tag of a registry was first seen. It is "" with no state folder.
func FirstSeenFile(registry model.Cluster) string {
	folder, err := State()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "first-seen", fileNameOf(registry)+".json")
}

// ManifestCache is the folder of manifests and configs, which all registries share. It is "" with no cache folder.
func ManifestCache() string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "prune-review", "manifests")
}

// SameFile reports whether both paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
