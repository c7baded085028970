package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// folderReaders hides the latency of a network file system.
const folderReaders = 16

// Folder is the Source for storage that is mounted on this machine. It is the
// folder that holds Root.
type Folder string

func (f Folder) String() string { return string(f) }

func (f Folder) local(path string) string { return string(f) + "/" + Root + "/" + path }

// Walk implements Source.
func (f Folder) Walk(ctx context.Context, folder string, visit func(File)) error {
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(folderReaders)
	walk := folderWalk{root: f, readers: readers, visit: visit}
	readers.Go(func() error { return walk.read(ctx, folder) })
	if err := readers.Wait(); err != nil {
		return err
	}
	return f.checkMounted()
}

// Stat implements Source.
func (f Folder) Stat(ctx context.Context, paths []string, visit func(File)) error {
	for _, path := range paths {
		info, err := os.Stat(f.local(path))
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
			visit(File{Path: path, Size: info.Size(), Modified: info.ModTime()})
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return f.checkMounted()
}

// checkMounted comes last, because every file of a volume that has gone away seems deleted.
func (f Folder) checkMounted() error {
	_, err := os.Stat(f.local(""))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist: name the folder that holds %s", filepath.Clean(f.local("")), Root)
	}
	return err
}

type folderWalk struct {
	root    Folder
	readers *errgroup.Group
	visit   func(File)
}

// read passes over what is deleted while it reads.
func (w folderWalk) read(ctx context.Context, folder string) error {
	entries, err := os.ReadDir(w.root.local(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if err := w.readEntry(ctx, folder+"/"+entry.Name(), entry); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (w folderWalk) readEntry(ctx context.Context, path string, entry fs.DirEntry) error {
	if entry.IsDir() {
		// The folder of one digest holds one file, which is not worth a goroutine.
		if len(entry.Name()) < 64 && w.readers.TryGo(func() error { return w.read(ctx, path) }) {
			return nil
		}
		return w.read(ctx, path)
	}
	info, err := os.Stat(w.root.local(path))
	switch {
	case errors.Is(err, fs.ErrNotExist) && entry.Type() != fs.ModeSymlink:
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return w.read(ctx, path)
	}
	w.visit(File{Path: path, Size: info.Size(), Modified: info.ModTime()})
	return nil
}
