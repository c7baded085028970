package folders

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Trim keeps the newest of a folder's files that fit the limit together. It neither
// counts nor removes a file for whose name isOurs is false.
func Trim(folder string, limit int64, isOurs func(name string) bool) error {
	entries, err := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isOurs(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if file.Size() <= limit {
			limit -= file.Size()
		} else {
			err = errors.Join(err, os.Remove(filepath.Join(folder, file.Name())))
		}
	}
	return err
}
