package tree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/prune-review/prune-review/internal/input"
)

// Disk resolves relative paths from a folder.
type Disk struct{ Folder string }

func (d Disk) locate(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(d.Folder, name)
}

// Absolute implements Tree.
func (d Disk) Absolute(name string) string {
	full, _ := filepath.Abs(d.locate(name))
	return filepath.ToSlash(full)
}

// Open implements Tree.
func (d Disk) Open(name string) (e Entry, err error) {
	e.Name = path.Clean(filepath.ToSlash(name))
	info, err := os.Stat(d.locate(name))
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return e, &input.Error{File: d.locate(name), Err: failed.Err}
	}
	if e.isFolder = info.IsDir(); !e.isFolder {
		e.read = func() (*input.File, error) {
			f, err := input.Read(d.Absolute(name), maxFileSize)
			if err == nil {
				f.Name = e.Name
			}
			return f, err
		}
		return e, nil
	}
	children, err := os.ReadDir(d.locate(name))
	for _, child := range children {
		e.Names = append(e.Names, child.Name())
	}
	return e, err
}

// Close implements Tree.
func (Disk) Close() {}
