// Package folders says where the program keeps its own files on this machine.
package folders

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

const program = "prune-review"

// State is where journals and backups go by default. It may not exist.
func State() (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, program), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a state folder: %w; set XDG_STATE_HOME", err)
	}
	return filepath.Join(home, ".local", "state", program), nil
}

// NewStateFile returns an unused path in the state folder, which it makes.
func NewStateFile(cluster model.Cluster, extension string) (string, error) {
	folder, err := State()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", fmt.Errorf("cannot make the state folder: %w", err)
	}
	return NewFileIn(folder, cluster, extension), nil
}

// NewFileIn returns an unused path that names the cluster and the time.
func NewFileIn(folder string, cluster model.Cluster, extension string) string {
	stem := filepath.Join(folder, fileNameOf(cluster)+time.Now().UTC().Format("-20060102T150405"))
	path := stem + extension
	for n := 2; Exists(path); n++ {
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return path
}

// NamedFor reports whether NewFileIn could have given that path to a file of the cluster.
func NamedFor(path string, cluster model.Cluster) bool {
	return strings.HasPrefix(filepath.Base(path), fileNameOf(cluster)+"-")
}

// PinsFile is where the cluster's own pins are. It is "" with no config folder.
func PinsFile(cluster model.Cluster) string {
	if cluster.Server == "" {
		return ""
	}
	return below(os.UserConfigDir, program, "pins", fileNameOf(cluster)+".yaml")
}

// ImageCache is the file with the Images of the cluster's last review. It is "" with no cache folder.
func ImageCache(cluster model.Cluster) string {
	return below(os.UserCacheDir, program, "images", fileNameOf(cluster)+".cache")
}

// ManifestCache is the folder of manifests and configs, which all registries share. It is "" with no cache folder.
func ManifestCache() string { return below(os.UserCacheDir, program, "manifests") }

// FirstSeenFile is the record of when each tag of a registry was first seen. It is "" with no state folder.
func FirstSeenFile(registry model.Cluster) string {
	return below(State, "first-seen", fileNameOf(registry)+".json")
}

// below returns a path in a folder, or "" if there is no such folder.
func below(folder func() (string, error), names ...string) string {
	base, err := folder()
	if err != nil {
		return ""
	}
	return filepath.Join(base, filepath.Join(names...))
}

// LockFile is what keeps this machine's runs on the cluster apart.
func LockFile(cluster model.Cluster) string {
	folder, err := State()
	if err != nil {
		folder = os.TempDir()
	}
	return filepath.Join(folder, fileNameOf(cluster)+".lock")
}

var unfitForFileNames = regexp.MustCompile(`[^a-z0-9.-]+`)

// fileNameOf goes by the server, since a context's name changes with the login.
func fileNameOf(cluster model.Cluster) string {
	address := strings.TrimPrefix(strings.ToLower(cluster.Server), "https://")
	return strings.Trim(unfitForFileNames.ReplaceAllString(address, "_"), "_.")
}

// Exists reports whether there is a file, a folder or a link at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SameFile reports whether both paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
