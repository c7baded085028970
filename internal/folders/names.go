package folders

import (
	"path/filepath"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// NamedFor reports whether NewFileIn could have given that path to a file of the cluster.
func NamedFor(path string, cluster model.Cluster) bool {
	return strings.HasPrefix(filepath.Base(path), fileNameOf(cluster)+"-")
}
