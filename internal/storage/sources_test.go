package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func writeFiles(t testing.TB, root string, files []File) {
	t.Helper()
	for _, file := range files {
		path := filepath.Join(root, Root, file.Path)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, make([]byte, file.Size), 0o600), os.Chtimes(path, file.Modified, file.Modified))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func collect(read func(visit func(File)) error) (files []File, err error) {
	var mu sync.Mutex
	err = read(func(file File) {
		mu.Lock()
		defer mu.Unlock()
		files = append(files, file)
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, err
}

// localPod runs the pod's script on this machine.
func localPod(root string) Source {
	return Pod(func(ctx context.Context, command []string, stdout io.Writer) error {
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.Env, cmd.Stdout = append(os.Environ(), "REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY="+root), stdout
		return cmd.Run()
	})
}

func eachVolumeSource(t *testing.T, test func(t *testing.T, root string, source Source)) {
	t.Run("folder", func(t *testing.T) {
		root := t.TempDir()
		test(t, root, Folder(root))
	})
	t.Run("pod", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("the script needs GNU find, as the registry's image has")
		}
		root := t.TempDir()
		test(t, root, localPod(root))
	})
}

func TestAVolumeIsListedWhole(t *testing.T) {
	eachVolumeSource(t, func(t *testing.T, root string, source Source) {
		var want []File
		paths := []string{"blobs/absent/data"}
		for i := range 2*pathsPerCommand + 1 {
			want = append(want, File{Path: fmt.Sprintf("blobs/%02d/a name %03d/data", i/10, i), Size: int64(i), Modified: time.Unix(int64(1e9+i), 0)})
			paths = append(paths, want[i].Path)
		}
		writeFiles(t, root, append(slices.Clone(want), File{Path: "blobs-old/data"}))
		// A part of a large storage may have been moved to another disk.
		moved, elsewhere := filepath.Join(root, Root, "blobs/03"), filepath.Join(root, "elsewhere")
		if err := errors.Join(os.Rename(moved, elsewhere), os.Symlink(elsewhere, moved)); err != nil {
			t.Fatal(err)
		}
		for name, read := range map[string]func(func(File)) error{
			"Walk": func(visit func(File)) error { return source.Walk(t.Context(), "blobs", visit) },
			"Stat": func(visit func(File)) error { return source.Stat(t.Context(), paths, visit) },
		} {
			if got, err := collect(read); err != nil || !cmp.Equal(got, want) {
				t.Errorf("%s: error %v, and %s", name, err, cmp.Diff(want, got))
			}
		}
		if err := source.Walk(t.Context(), "repositories", func(file File) { t.Errorf("an absent folder has %v", file) }); err != nil {
			t.Error(err)
		}
	})
}

func TestAVolumeThatIsNotThereIsNotEmpty(t *testing.T) {
	eachVolumeSource(t, func(t *testing.T, _ string, source Source) {
		if source.Walk(t.Context(), "blobs", func(File) {}) == nil || source.Stat(t.Context(), []string{"blobs/x"}, func(File) {}) == nil {
			t.Error("it took a missing volume for an empty one")
		}
	})
}

func TestAFolderThatCannotBeReadFailsTheListing(t *testing.T) {
	eachVolumeSource(t, func(t *testing.T, root string, source Source) {
		writeFiles(t, root, []File{{Path: "repositories/a/file"}})
		if err := os.Symlink("loop", filepath.Join(root, Root, "repositories/loop")); err != nil {
			t.Fatal(err)
		}
		if listing, err := List(t.Context(), source, noProgress); err == nil || listing != nil {
			t.Errorf("got a listing, with the error %v", err)
		}
	})
}

func TestAnInterruptedListingFails(t *testing.T) {
	eachVolumeSource(t, func(t *testing.T, root string, source Source) {
		writeFiles(t, root, []File{{Path: "blobs/a/data"}})
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if source.Walk(ctx, "blobs", func(File) {}) == nil {
			t.Error("it passed for complete")
		}
	})
}

func TestAPodsListingMustArriveWhole(t *testing.T) {
	for output, want := range map[string]string{
		"1 2 blobs/a\n":             "cut short",
		"":                          "cut short",
		"end\n1 2 blobs/a\n":        "cut short",
		"Welcome!\nend\n":           "not a file's size",
		"1 2 blobs/a\nname\n2\nend": "not a file's size",
	} {
		pod := Pod(func(_ context.Context, _ []string, stdout io.Writer) error {
			_, err := io.WriteString(stdout, output)
			return err
		})
		if err := pod.Walk(t.Context(), "blobs", func(File) {}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", output, err, want)
		}
	}
}
