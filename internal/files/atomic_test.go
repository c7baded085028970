package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func writes(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := save(t, "plan.json", "old")
	fails(t, Write(path, writes("half", errors.New("disk full"))), "plan.json: disk full")
	same(t, "old", load(t, path))
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	same(t, 1, len(entries))
	missing := filepath.Join(t.TempDir(), "no", "plan.json")
	fails(t, Write(missing, writes("", nil)), "cannot write "+missing)
}

func TestWriteFileKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	path := save(t, "real", "old")
	must(t, os.Chmod(path, 0o664))
	for _, target := range []string{"real", "not-yet"} {
		link := path + "-link-to-" + target
		must(t, os.Symlink(target, link))
		must(t, Write(link, writes("new", nil)))
		same(t, "new", load(t, filepath.Join(filepath.Dir(path), target)))
	}
	info, err := os.Stat(path)
	must(t, err)
	same(t, 0o664, info.Mode().Perm())
}
