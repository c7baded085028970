package storage

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const day = 24 * time.Hour

func noProgress(model.KindStatus) {}

func digestOf(name string) model.Digest { return model.DigestOf([]byte(name)) }

// registry is a cluster with its storage. Content is known by names, and each blob has 10 bytes.
type registry struct {
	snapshot model.Snapshot
	files    []File
}

func newRegistry() *registry {
	r := &registry{snapshot: model.Snapshot{Taken: time.Now()}}
	r.push("shop/api", "A", "base")
	r.push("shop/web", "B", "base")
	return r
}

func (r *registry) ago(age time.Duration) time.Time { return r.snapshot.Taken.Add(-age) }

func (r *registry) store(modified time.Time, names ...string) {
	for _, name := range names {
		r.files = append(r.files, File{Path: BlobPath(digestOf(name)), Size: 10, Modified: modified})
	}
}

func (r *registry) link(folder, name string, modified time.Time) {
	r.files = append(r.files, File{Path: "repositories/shop/api/" + folder + "/sha256/" + digestOf(name).String()[7:] + "/link", Modified: modified})
}

// record adds an Image, and stores nothing.
func (r *registry) record(name string, layers ...string) *model.Image {
	image := model.Image{Digest: digestOf(name), Managed: true, Created: r.ago(9 * day)}
	for _, layer := range layers {
		image.Blobs = append(image.Blobs, r.snapshot.Blobs.Add(model.Blob{Digest: digestOf(layer), Size: 999}))
	}
	r.snapshot.Images = append(r.snapshot.Images, image)
	return &r.snapshot.Images[len(r.snapshot.Images)-1]
}

func (r *registry) tag(stream, name string) {
	namespace, repository, _ := strings.Cut(stream, "/")
	r.snapshot.Streams = append(r.snapshot.Streams, model.Stream{
		Name: model.StreamName{Namespace: namespace, Name: repository},
		Tags: []model.Tag{{Name: "latest", Revisions: []model.Revision{{Digest: digestOf(name), Created: r.ago(9 * day)}}}},
	})
}

func (r *registry) push(stream, name string, layers ...string) {
	r.record(name, layers...)
	r.store(r.ago(9*day), append(layers, name)...)
	r.tag(stream, name)
}

func (r *registry) list(t *testing.T) *Listing {
	t.Helper()
	listing, err := List(t.Context(), Files(func() ([]File, error) { return r.files, nil }), noProgress)
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func (r *registry) review() *prune.Review { return prune.New(&r.snapshot, model.DefaultPolicy()) }

func (r *registry) compare(t *testing.T, listing *Listing) *Comparison {
	t.Helper()
	if err := listing.Match(t.Context(), &r.snapshot); err != nil {
		t.Fatal(err)
	}
	return Compare(listing, r.review(), day)
}

func TestWhichBlobsMayGo(t *testing.T) {
	type verdict struct{ Orphan, Goes bool }
	old := time.Now().Add(-2 * day)
	for name, tc := range map[string]struct {
		arrange func(*registry)
		want    verdict
	}{
		"old":                      {func(r *registry) { r.store(old, "x") }, verdict{true, true}},
		"old, with an old link":    {func(r *registry) { r.store(old, "x"); r.link("_layers", "x", old) }, verdict{true, true}},
		"uploaded lately":          {func(r *registry) { r.store(r.ago(day-time.Second), "x") }, verdict{true, false}},
		"from the future":          {func(r *registry) { r.store(r.ago(-9*day), "x") }, verdict{true, false}},
		"with no time":             {func(r *registry) { r.store(time.Time{}, "x") }, verdict{true, false}},
		"from 1970":                {func(r *registry) { r.store(time.Unix(0, 0), "x") }, verdict{true, false}},
		"mounted lately":           {func(r *registry) { r.store(old, "x"); r.link("_layers", "x", r.ago(0)); r.link("_layers", "x", old) }, verdict{true, false}},
		"a link with no time":      {func(r *registry) { r.store(old, "x"); r.link("_layers", "x", time.Time{}) }, verdict{true, false}},
		"a manifest pushed lately": {func(r *registry) { r.store(old, "x"); r.link("_manifests/revisions", "x", r.ago(0)) }, verdict{true, false}},
		"old by our clock alone":   {func(r *registry) { r.store(old, "x"); r.snapshot.Taken = old.Add(time.Hour) }, verdict{true, false}},
		"pulled through":           {func(r *registry) { r.store(old, "x"); r.record("imported", "x").Managed = false }, verdict{}},
		"listed, with no Image":    {func(r *registry) { r.store(old, "x"); r.tag("shop/new", "x") }, verdict{}},
		"a platform, with no Image": {func(r *registry) {
			r.store(old, "x")
			r.snapshot.Images[0].Children = []model.Child{{Digest: digestOf("x")}}
		}, verdict{}},
		"of an Image that has gone": {func(r *registry) { r.store(old, "x"); r.snapshot.Blobs.Add(model.Blob{Digest: digestOf("x")}) }, verdict{true, true}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRegistry()
			tc.arrange(r)
			c := r.compare(t, r.list(t))
			if got := (verdict{len(c.Orphans) == 1, len(Choice{Comparison: c}.Blobs()) == 1}); got != tc.want {
				t.Errorf("got %+v, want %+v", got, tc.want)
			}
		})
	}
}

func TestOnlyTheDataOfADigestIsABlob(t *testing.T) {
	r, path := newRegistry(), BlobPath(digestOf("x"))
	for _, stray := range []string{path + ".bak", strings.Replace(path, "sha256/", "sha256/copy/", 1), "blobs/sha256/zz" + path[15:], "blobs/sha256/ab/abc/data", "blobs/data"} {
		r.files = append(r.files, File{Path: stray, Size: 1, Modified: r.ago(9 * day)})
	}
	if c := r.compare(t, r.list(t)); len(c.Orphans) > 0 || c.StoredBytes != 30 {
		t.Errorf("%d orphans in %d bytes, want none in 30", len(c.Orphans), c.StoredBytes)
	}
}

func TestDamage(t *testing.T) {
	r := newRegistry()
	r.store(r.ago(day), "lost its layer", "index")
	r.record("lost its layer", "base", "gone")
	r.record("index").Children = []model.Child{{Digest: digestOf("lost its layer")}}
	r.tag("shop/multi", "index")
	user := &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "shop", Name: "multi"}}
	r.snapshot.References = []model.Reference{{User: user, Text: "registry.test/shop/multi:latest"}}
	r.record("lost its manifest", "base")
	r.record("imported", "never stored").Managed = false
	listing := r.list(t)
	r.push("shop/late", "pushed after the listing", "its layer")

	got := seq.MapSlice(r.compare(t, listing).Damaged, func(d Damage) string { return fmt.Sprint(d.Loss(), d.Tags(), len(d.Workloads)) })
	want := []string{"lacks the layer " + digestOf("gone").Short() + "[shop/multi:latest #1] 1", "lacks its manifest[] 0"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAStorageMustMatchItsCluster(t *testing.T) {
	for name, tc := range map[string]struct {
		arrange func(*registry)
		want    string
	}{
		"half are stored":   {func(r *registry) { r.record("C", "base"); r.record("D", "base") }, "<nil>"},
		"only shared bases": {func(r *registry) { r.record("C", "base"); r.record("D", "base"); r.record("E", "base") }, "it lacks 3 of 5 pushed images"},
		"no Images":         {func(r *registry) { r.snapshot.Images = nil }, "the cluster has no pushed images"},
		"only imports":      {func(r *registry) { r.snapshot.Images[0].Managed, r.snapshot.Images[1].Managed = false, false }, "the cluster has no pushed images"},
		"most are newer than the listing": {func(r *registry) {
			for _, name := range []string{"C", "D", "E"} {
				r.record(name, "base").Created = r.ago(-time.Hour)
			}
		}, "<nil>"},
	} {
		r := newRegistry()
		tc.arrange(r)
		if err := r.list(t).Match(t.Context(), &r.snapshot); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%s: got %v, want %q", name, err, tc.want)
		}
	}
}

func TestSplit(t *testing.T) {
	r := newRegistry()
	r.snapshot.State.Namespace = "prune-review"
	r.push("prune-review/trash", "trashed", "base", "1", "2", "3")
	r.record("untagged", "base", "4")
	r.store(r.ago(day), "untagged", "4", "orphan")
	r.files = append(r.files, File{Path: "repositories/shop/api/_uploads/id/data", Size: 5}, File{Path: "repositories/shop/api/_uploads/id/startedat", Size: 2})
	c := r.compare(t, r.list(t))
	if got, want := c.Split(r.review()), (Split{Kept: 30, ToDelete: 20, Trashed: 40, Orphaned: 10, Uploads: 7}); got != want || len(c.Uploads) != 1 {
		t.Errorf("got %+v with %d uploads, want %+v with one", got, len(c.Uploads), want)
	}
}

func TestAnImageWithATrashRecordCountsAsTrashed(t *testing.T) {
	r := newRegistry()
	r.record("waiting", "base", "1")
	r.store(r.ago(day), "waiting", "1")
	r.snapshot.State = model.StateNamespace{Namespace: "prune-review", Trusted: true, Trash: []model.TrashShard{
		{Name: "trash", Entries: []model.TrashEntry{{Digest: digestOf("waiting"), Until: r.ago(-day)}}},
	}}
	if got, want := r.compare(t, r.list(t)).Split(r.review()), (Split{Kept: 30, Trashed: 20}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAShortReportCountsEveryOrphan(t *testing.T) {
	r := newRegistry()
	r.store(r.ago(day), "x", "y", "z")
	report := r.compare(t, r.list(t)).Report(2)
	if len(report.Findings) != 2 || report.Summary[VerdictOrphan] != 3 || !cmp.Equal(report.Warnings, []string{"only the 2 largest of 3 orphans are listed"}) {
		t.Errorf("got %+v", report)
	}
}
