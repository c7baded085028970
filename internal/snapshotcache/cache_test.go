package snapshotcache

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

const server, scope = "https://api.example:6443", "alice"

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
	cache := New(path, server, scope)
	got, err := cache.Refresh(func(c *model.Snapshot) (*model.Snapshot, error) {
		cached = c
		return s, nil
	})
	if got != s || err != nil {
		t.Fatalf("Refresh did not return the new snapshot: %v", err)
	}
	cache.Save(got)
	return cached
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fullSnapshot sets every field that is cached.
func fullSnapshot() *model.Snapshot {
	s, at := snapshotOf(batchSize+1), time.Unix(2e9, 0).UTC()
	name := model.StreamName{Namespace: "shop", Name: "api"}
	long, _ := model.ParseDigest("sha512:" + strings.Repeat("5", 128))
	tag := model.Tag{Name: "latest", Spec: &model.SpecTag{}, Revisions: []model.Revision{{Digest: digestOf("0"), Created: at, Source: "host/shop/api@"}, {Digest: long}, {}}}
	s.Cluster, s.Taken = model.Cluster{Server: server, User: "alice"}, at
	s.Streams = []model.Stream{{Name: name, Tags: []model.Tag{tag}}}
	for i := range batchSize {
		user := &model.User{ObjectID: model.ObjectID{Kind: "Pod", Name: strconv.Itoa(i)}, Created: at}
		for _, field := range []string{"a", "b", "c"} {
			s.References = append(s.References, model.Reference{User: user, Field: field, Text: "shop/api"})
		}
	}
	s.Mirrors, s.SizeLimits = []model.Mirror{{Source: "a", Mirrors: []string{"b"}}}, map[string]int64{"shop": 1}
	s.Pruner, s.Kinds = &model.ScheduledPruner{}, []model.KindStatus{{Resource: "pods", State: model.KindFailed}}
	s.State = model.StateNamespace{Namespace: "state", Trusted: true, Trash: []model.TrashShard{
		{Name: "one", Entries: []model.TrashEntry{{Before: &tag}, {Before: &tag, Position: 1}, {Digest: long}, {Stream: name}}},
	}}
	return s
}

func TestTheWholeSnapshotComesBack(t *testing.T) {
	want := fullSnapshot()
	notCached := []string{"Removed", "Warnings", "Registry", "Dump", "ImagesVersion", "StreamsVersion"}
	for field, value := range reflect.ValueOf(*want).Fields() {
		if field.IsExported() && value.IsZero() != slices.Contains(notCached, field.Name) {
			t.Errorf("Snapshot.%s is not tested: cache it and change format, or list it here", field.Name)
		}
	}
	cache := New(filepath.Join(t.TempDir(), "images", "a.cache"), server, scope)
	cache.Save(want)
	got := cache.Last()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(model.BlobTable{})); diff != "" {
		t.Fatal(diff)
	}
	// The last batch of references starts in the middle of a user's.
	if got.References[batchSize-1].User != got.References[batchSize].User {
		t.Error("the references of one user do not share it")
	}
}

func TestAnotherScopeGetsOnlyTheImages(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.cache")
	New(path, server, "bob").Save(fullSnapshot())
	if New(path, server, scope).Last() != nil {
		t.Error("another's snapshot is shown")
	}
	if known := load(t, path, snapshotOf(1)); len(known.Images) != batchSize+1 || len(known.Streams)+len(known.References) > 0 {
		t.Errorf("a review starts from %d Images, %d streams and %d references", len(known.Images), len(known.Streams), len(known.References))
	}
}

func TestRefreshLeavesTheShownSnapshotAlone(t *testing.T) {
	cache := New(filepath.Join(t.TempDir(), "a.cache"), server, scope)
	cache.Save(snapshotOf(3))
	shown := cache.Last()
	_, err := cache.Refresh(func(known *model.Snapshot) (*model.Snapshot, error) {
		return &model.Snapshot{Images: known.Images[1:], Blobs: known.Blobs.Clone()}, nil
	})
	must(t, err)
	if diff := cmp.Diff(snapshotOf(3).Images, shown.Images); diff != "" {
		t.Error(diff)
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
	release := newHeader(server, scope).Release
	cases := map[string]func(string) error{
		"changed":         rewrite(func(b []byte) []byte { return bytes.Replace(b, []byte("shop"), []byte("blog"), 1) }),
		"cut short":       rewrite(func(b []byte) []byte { return b[:len(b)/2] }),
		"empty":           rewrite(func([]byte) []byte { return nil }),
		"another format":  with(header{Format: "v0", Release: release, Server: server}),
		"another release": with(header{Format: format, Release: "v0.0.1", Server: server}),
		"another cluster": with(newHeader("https://other.example", scope)),
	}
	if runtime.GOOS != "windows" {
		cases["open to others"] = func(path string) error { return os.Chmod(path, 0o666) }
	}
	for name, spoil := range cases {
		path := filepath.Join(t.TempDir(), "a.cache")
		load(t, path, snapshotOf(3))
		must(t, spoil(path))
		if New(path, server, scope).Last() != nil || load(t, path, snapshotOf(3)) != nil {
			t.Errorf("%s: it was used", name)
		}
		if load(t, path, snapshotOf(3)) == nil {
			t.Errorf("%s: it was not replaced", name)
		}
	}
}

func TestAnImageThatMayChangeIsReadAgain(t *testing.T) {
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
	must(t, write(filepath.Join(folder, "a.cache"), newHeader(server, scope), snapshotOf(1), 15_000))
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
