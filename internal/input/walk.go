package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Walk returns the .yaml, .yml and .json files below a folder, ordered by name.
// It follows symbolic links, each folder once, and leaves out hidden files and
// folders such as .git. For a file or Stdin it returns that path alone.
func Walk(path string) ([]string, error) {
	return WalkWith(path, Filter{
		Skip: func(name string) bool { return strings.HasPrefix(name, ".") },
		Want: IsDocuments,
	})
}

// IsDocuments reports whether a file's name is that of YAML or JSON.
func IsDocuments(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// Filter chooses among what is below a folder.
type Filter struct {
	// Skip leaves out a file, or a folder with all that is in it.
	Skip func(name string) bool
	// Want picks from the other files.
	Want func(path string) bool
}

// WalkWith is Walk with another choice of files.
func WalkWith(path string, filter Filter) ([]string, error) {
	if path == Stdin {
		return []string{path}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	w := walker{filter: filter, seen: map[string]bool{}}
	if err := w.folder(path); err != nil {
		return nil, err
	}
	return w.files, nil
}

type walker struct {
	filter Filter
	files  []string
	seen   map[string]bool
}

func (w *walker) folder(path string) error {
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return fileError(path, err)
	}
	if w.seen[resolved] {
		return nil
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		return fileError(path, err)
	}
	for _, entry := range entries {
		if w.filter.Skip(entry.Name()) {
			continue
		}
		if err := w.entry(filepath.Join(path, entry.Name()), entry.Type()); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) entry(path string, mode fs.FileMode) error {
	wanted := w.filter.Want(path)
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(path)
		switch {
		case err == nil:
			mode = info.Mode()
		case wanted:
			return fileError(path, err)
		}
	}
	switch {
	case mode.IsDir():
		return w.folder(path)
	case mode.IsRegular() && wanted:
		w.files = append(w.files, path)
	}
	return nil
}
