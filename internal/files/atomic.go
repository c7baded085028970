package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinks = 40

// Write replaces a file with what write gives, or leaves it as it was. It
// keeps the file's mode, and writes through a symbolic link. A device or a pipe
// is written to directly.
func Write(path string, write func(io.Writer) error) error {
	err := writeFile(path, write)
	if err == nil {
		return nil
	}
	// The system's error would name the temporary file.
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func writeFile(path string, write func(io.Writer) error) error {
	// Opening it first honours a file that is read-only, which a rename would not.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(path, nil, write)
	}
	if err != nil {
		return err
	}
	info, err := old.Stat()
	if err == nil && !info.Mode().IsRegular() {
		return cmp.Or(write(old), old.Close())
	}
	if err := cmp.Or(err, old.Close()); err != nil {
		return err
	}
	return replace(path, info, write)
}

func replace(path string, old fs.FileInfo, write func(io.Writer) error) error {
	path = followLinks(path)
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	folder, _ := filepath.Split(path)
	temporary, err := os.OpenFile(folder+".prune-review-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		_ = temporary.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	err = cmp.Or(write(temporary), temporary.Sync(), temporary.Close())
	if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}

// followLinks returns the file that path leads to, which need not exist. It
// does not clean the path: ".." after a linked folder is the system's to resolve.
func followLinks(path string) string {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return path
}
