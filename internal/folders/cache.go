package folders

import (
	"os"
	"path/filepath"

	"github.com/prune-review/prune-review/model"
)

// ImageCache is the file with the Images of the cluster's last review. It is "" with no cache folder.
func ImageCache(cluster model.Cluster) string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "prune-review", "images", fileNameOf(cluster)+".cache")
}
