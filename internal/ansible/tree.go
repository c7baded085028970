package ansible

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/prune-review/prune-review/internal/input"
)

const (
	maxFileSize = 16 * input.MiB
	// maxFolders limits how deep folders nest, which also ends a loop of links.
	maxFolders = 10
)

// entry is a file, or a folder with its names in order.
type entry struct {
	name     string
	isFolder bool
	names    []string
	read     func() (*input.File, error)
}

// tree is a disk, or one commit. Its paths use slashes, and it follows links.
type tree interface {
	// open fails with fs.ErrNotExist for a path that is not there.
	open(name string) (entry, error)
	// absolute gives the path from the tree's root.
	absolute(name string) string
	close()
}

// disk resolves relative paths from a folder.
type disk struct{ folder string }

func (d disk) locate(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(d.folder, name)
}

func (d disk) absolute(name string) string {
	full, _ := filepath.Abs(d.locate(name))
	return filepath.ToSlash(full)
}

func (d disk) open(name string) (e entry, err error) {
	e.name = path.Clean(filepath.ToSlash(name))
	info, err := os.Stat(d.locate(name))
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return e, &input.Error{File: d.locate(name), Err: failed.Err}
	}
	if e.isFolder = info.IsDir(); !e.isFolder {
		e.read = func() (*input.File, error) {
			f, err := input.Read(d.absolute(name), maxFileSize)
			if err == nil {
				f.Name = e.name
			}
			return f, err
		}
		return e, nil
	}
	children, err := os.ReadDir(d.locate(name))
	for _, child := range children {
		e.names = append(e.names, child.Name())
	}
	return e, err
}

func (disk) close() {}

// selection says which files of a folder to read, and which of its folders, by name.
type selection struct{ file, folder func(name string) bool }

// walk returns the file at name, or the selected files below it, in the order of their names.
func (s selection) walk(t tree, name string, depth int) ([]*input.File, error) {
	e, err := t.open(name)
	switch base := path.Base(name); {
	case err != nil:
		return nil, err
	case depth > 0 && (e.isFolder && !s.folder(base) || !e.isFolder && !s.file(base)):
		return nil, nil
	case depth > maxFolders:
		return nil, fmt.Errorf("%s: folders nest deeper than the limit of %d", e.name, maxFolders)
	case !e.isFolder:
		f, err := e.read()
		return []*input.File{f}, err
	}
	var files []*input.File
	for _, child := range e.names {
		if !s.file(child) && !s.folder(child) {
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

func openFile(t tree, name string) (*input.File, error) {
	e, err := t.open(name)
	if err != nil {
		return nil, err
	}
	if e.isFolder {
		return nil, fmt.Errorf("%s is a folder, and a file is needed", e.name)
	}
	return e.read()
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }
