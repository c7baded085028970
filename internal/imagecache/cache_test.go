package imagecache

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

const server = "https://api.example:6443"

func digestOf(name string) model.Digest { return model.DigestOf([]byte(name)) }

func snapshotOf(images int) *model.Snapshot {
	s := &model.Snapshot{}
	for i := range images {
		name := strconv.Itoa(i)
		s.Images = append(s.Images, model.Image{
			Digest: digestOf(name), UID: name, Created: time.Unix(1e9, 0).UTC(), Origin: model.StreamName{Namespace: "shop", Name: "api"},
			Size: 12, Config: digestOf("config" + name), Provenance: &model.Provenance{Commit: name, Source: "git", Base: "ubi"},
			Blobs:    []model.BlobID{s.Blobs.Add(model.Blob{Digest: digestOf("base"), Size: 5}), s.Blobs.Add(model.Blob{Digest: digestOf("config" + name), Size: 7})},
			Children: []model.Child{{Digest: digestOf("child"), Platform: "linux/arm64", ManifestSize: 3}},
		})
	}
	return s
}

// load caches s, and returns what the cache held before.
func load(t testing.TB, path string, s *model.Snapshot) (cached *model.Snapshot) {
	t.Helper()
	got, err := Load(path, server, func(c *model.Snapshot) (*model.Snapshot, error) {
		cached = c
		return s, nil
	})
	if got != s || err != nil {
		t.Fatalf("Load did not return the refreshed snapshot: %v", err)
	}
	return cached
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryFieldComesBack(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "images", "a.cache"), snapshotOf(batchSize+1)
	for field, value := range reflect.ValueOf(want.Images[0]).Fields() {
		if value.IsZero() && field.Name != "Managed" {
			t.Errorf("Image.%s is not tested: add it to imageRecord, and change format", field.Name)
		}
	}
	load(t, path, want)
	got := load(t, path, want)
	if diff := cmp.Diff(want.Images, got.Images); diff != "" || !reflect.DeepEqual(want.Blobs, got.Blobs) {
		t.Errorf("the Images or their blobs differ:\n%s", diff)
	}
}

func TestAnUnsoundCacheIsReplaced(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(string) error {
		return func(path string) error {
			data, _ := os.ReadFile(path)
			return os.WriteFile(path, change(data), 0o600)
		}
	}
	with := func(h header) func(string) error {
		return rewrite(func([]byte) []byte {
			var out bytes.Buffer
			must(t, writeWithChecksum(&out, h, snapshotOf(3)))
			return out.Bytes()
		})
	}
	release := newHeader(server).Release
	cases := map[string]func(string) error{
		"changed":         rewrite(func(b []byte) []byte { return bytes.Replace(b, []byte("shop"), []byte("blog"), 1) }),
		"cut short":       rewrite(func(b []byte) []byte { return b[:len(b)/2] }),
		"empty":           rewrite(func([]byte) []byte { return nil }),
		"another format":  with(header{Format: "v0", Release: release, Server: server}),
		"another release": with(header{Format: format, Release: "v0.0.1", Server: server}),
		"another cluster": with(newHeader("https://other.example")),
	}
	if runtime.GOOS != "windows" {
		cases["open to others"] = func(path string) error { return os.Chmod(path, 0o666) }
	}
	for name, spoil := range cases {
		path := filepath.Join(t.TempDir(), "a.cache")
		load(t, path, snapshotOf(3))
		must(t, spoil(path))
		if load(t, path, snapshotOf(3)) != nil {
			t.Errorf("%s: it was used", name)
		}
		if load(t, path, snapshotOf(3)) == nil {
			t.Errorf("%s: it was not replaced", name)
		}
	}
}

func TestAnImageThatMayChangeIsNotCached(t *testing.T) {
	path, s := filepath.Join(t.TempDir(), "a.cache"), snapshotOf(3)
	s.Images[0].UID, s.Images[1].Blobs, s.Images[1].Children = "", nil, nil
	load(t, path, s)
	if got := load(t, path, snapshotOf(3)).Images; len(got) != 1 || got[0].UID != "2" {
		t.Errorf("cached %+v", got)
	}
}

func TestBlobsOfDeletedImagesAreDropped(t *testing.T) {
	path, s := filepath.Join(t.TempDir(), "a.cache"), snapshotOf(3)
	load(t, path, s)
	s.Images = s.Images[2:]
	load(t, path, s)
	for _, got := range []*model.Snapshot{s, load(t, path, s)} {
		if got.Blobs.Len() != 2 || got.Blobs.At(got.Images[0].Blobs[1]).Digest != digestOf("config2") {
			t.Errorf("%d blobs for %+v", got.Blobs.Len(), got.Images)
		}
	}
}

func TestAFolderThatCannotBeWrittenIsNoError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	load(t, filepath.Join(file, "a.cache"), snapshotOf(1))
}

func TestTheOldestCacheMakesRoom(t *testing.T) {
	folder := t.TempDir()
	for age, name := range []string{"newer.cache", "older.cache", "torn.tmp"} {
		path := filepath.Join(folder, name)
		must(t, os.WriteFile(path, make([]byte, 10_000), 0o600))
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)))
	}
	must(t, write(filepath.Join(folder, "a.cache"), server, snapshotOf(1), 15_000))
	got, _ := filepath.Glob(filepath.Join(folder, "*"))
	if !slices.Equal(got, []string{filepath.Join(folder, "a.cache"), filepath.Join(folder, "newer.cache")}) {
		t.Errorf("left %v", got)
	}
}

func BenchmarkRead(b *testing.B) {
	path, s := filepath.Join(b.TempDir(), "a.cache"), snapshotOf(20_000)
	load(b, path, s)
	for b.Loop() {
		load(b, path, s)
	}
}
