package manifest

import (
	"path/filepath"
	"slices"
	"strings"
)

// mustGather is the layout that `oc adm must-gather` and `oc adm inspect` write.
type mustGather struct {
	found bool
	// namespaces are those that have a folder.
	namespaces map[string]bool
}

// objectFiles leaves out the metrics, rules and other matter that a must-gather
// has beside its two folders of objects.
func objectFiles(root string, files []string) ([]string, mustGather) {
	gather := mustGather{namespaces: map[string]bool{}}
	var objects []string
	for _, file := range files {
		relative, _ := filepath.Rel(root, filepath.Dir(file))
		folders := strings.Split(filepath.ToSlash(relative), "/")
		clusterScoped, namespaces := slices.Contains(folders, "cluster-scoped-resources"), slices.Index(folders, "namespaces")
		gather.found = gather.found || clusterScoped
		if !clusterScoped && namespaces >= 0 && namespaces+1 < len(folders) {
			gather.namespaces[folders[namespaces+1]] = true
		}
		// What someone added at the top, such as the images, is meant to be read.
		if clusterScoped || namespaces >= 0 || relative == "." {
			objects = append(objects, file)
		}
	}
	if !gather.found {
		return files, mustGather{}
	}
	return objects, gather
}
