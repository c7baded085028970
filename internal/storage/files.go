package storage

import (
	"context"
	"slices"
	"strings"
)

// Files is the Source for a storage that exists only in memory, as the demo's
// does. It is the function that returns every file.
type Files func() ([]File, error)

func (Files) String() string { return "in memory" }

// Walk implements Source.
func (f Files) Walk(_ context.Context, folder string, visit func(File)) error {
	return f.each(visit, func(path string) bool { return strings.HasPrefix(path, folder+"/") })
}

// Stat implements Source.
func (f Files) Stat(_ context.Context, paths []string, visit func(File)) error {
	paths = slices.Sorted(slices.Values(paths))
	return f.each(visit, func(path string) bool {
		_, found := slices.BinarySearch(paths, path)
		return found
	})
}

func (f Files) each(visit func(File), wanted func(path string) bool) error {
	files, err := f()
	for _, file := range files {
		if wanted(file.Path) {
			visit(file)
		}
	}
	return err
}
