package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
)

func writes(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := fixture.Save(t, "plan.json", "old")
	fixture.Fails(t, Write(path, writes("half", errors.New("disk full"))), "plan.json: disk full")
	fixture.Same(t, "old", fixture.Load(t, path))
	entries, err := os.ReadDir(filepath.Dir(path))
	fixture.Must(t, err)
	fixture.Same(t, 1, len(entries))
	missing := filepath.Join(t.TempDir(), "no", "plan.json")
	fixture.Fails(t, Write(missing, writes("", nil)), "cannot write "+missing)
}

func TestWriteFileKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	path := fixture.Save(t, "real", "old")
	fixture.Must(t, os.Chmod(path, 0o664))
	for _, target := range []string{"real", "not-yet"} {
		link := path + "-link-to-" + target
		fixture.Must(t, os.Symlink(target, link))
		fixture.Must(t, Write(link, writes("new", nil)))
		fixture.Same(t, "new", fixture.Load(t, filepath.Join(filepath.Dir(path), target)))
	}
	info, err := os.Stat(path)
	fixture.Must(t, err)
	fixture.Same(t, 0o664, info.Mode().Perm())
}
