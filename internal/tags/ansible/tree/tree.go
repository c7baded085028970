// Package tree reads files and folders alike from a disk and from a git commit.
package tree

import (
	"fmt"
	"path"

	"github.com/prune-review/prune-review/internal/input"
)

const (
	maxFileSize = 16 * input.MiB
	// maxFolders limits how deep folders nest, which also ends a loop of links.
	maxFolders = 10
)

// Entry is a file, or a folder with its names in order.
type Entry struct {
	Name     string
	isFolder bool
	Names    []string
	read     func() (*input.File, error)
}

// Tree is a disk, or one commit. Its paths use slashes, and it follows links.
type Tree interface {
	// Open fails with fs.ErrNotExist for a path that is not there.
	Open(name string) (Entry, error)
	// Absolute gives the path from the tree's root.
	Absolute(name string) string
	Close()
}

// Selection says which files of a folder to read, and which of its folders, by name.
type Selection struct{ File, Folder func(name string) bool }

// Walk returns the file at name, or the selected files below it, in the order of their names.
func (s Selection) Walk(t Tree, name string) ([]*input.File, error) { return s.walk(t, name, 0) }

func (s Selection) walk(t Tree, name string, depth int) ([]*input.File, error) {
	e, err := t.Open(name)
	switch base := path.Base(name); {
	case err != nil:
		return nil, err
	case depth > 0 && (e.isFolder && !s.Folder(base) || !e.isFolder && !s.File(base)):
		return nil, nil
	case depth > maxFolders:
		return nil, fmt.Errorf("%s: folders nest deeper than the limit of %d", e.Name, maxFolders)
	case !e.isFolder:
		f, err := e.read()
		return []*input.File{f}, err
	}
	var files []*input.File
	for _, child := range e.Names {
		if !s.File(child) && !s.Folder(child) {
			continue
		}
		below, err := s.walk(t, path.Join(name, child), depth+1)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, nil
}

// ReadFile refuses a folder.
func ReadFile(t Tree, name string) (*input.File, error) {
	e, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	if e.isFolder {
		return nil, fmt.Errorf("%s is a folder, and a file is needed", e.Name)
	}
	return e.read()
}
