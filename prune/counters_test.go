package prune

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

// randomFixture has shared layers, indexes, copies, pointers, signatures and imports.
func randomFixture(rnd *rand.Rand) *fixture {
	f := newFixture()
	f.policy.KeepTagRevisions = rnd.IntN(3)
	if rnd.IntN(2) == 0 {
		f.policy.Rules = []model.TagRule{{KeepTags: new(rnd.IntN(3))}}
	}
	anyStream := func() string { return fmt.Sprintf("ns%d/app%d", rnd.IntN(2), rnd.IntN(2)) }
	f.image(anyStream(), "first", oneDay)
	for i := range 40 {
		stream, label, age := anyStream(), fmt.Sprint("i", i), time.Duration(rnd.IntN(600))*time.Minute
		tag, old := fmt.Sprintf("%s:t%d", stream, rnd.IntN(3)), f.Images[rnd.IntN(len(f.Images))].UID
		switch rnd.IntN(10) {
		case 0:
			f.index(stream, label, age, old, "first")
			f.tag(tag, label, age)
		case 1:
			f.tag(tag, old, age).Source = host + "/" + anyStream() + "@"
		case 2:
			f.image(stream, label, age).Managed = false
		case 3:
			f.use(pinTo(stream, old)).Strength = model.Strength(rnd.IntN(3))
		case 4:
			if f.labels[digestOf("sig"+old)] == "" {
				f.sign(stream, old)
			}
		default:
			f.push(tag, label, age, label, fmt.Sprint("shared", rnd.IntN(12)))
		}
	}
	return f
}

// recount finds the freed bytes from the verdicts alone, the slow way.
func recount(r *Review) (freed int64, images int) {
	held := map[model.Digest]bool{}
	var hold func(model.Digest)
	hold = func(digest model.Digest) {
		if image := r.Image(digest); image != nil && !held[digest] {
			held[digest] = true
			for _, child := range image.Children {
				hold(child.Digest)
			}
		}
	}
	for e := range Entry(r.Len()) {
		if row := r.Row(e); row.Verdict != model.VerdictDelete {
			hold(row.Digest)
		}
	}
	for id, image := range r.images {
		if _, ok := r.imageReason(imageID(id)); ok {
			hold(image.Digest)
		}
	}
	for blob := range model.BlobID(r.blobs.Len()) {
		has := func(where func(model.Image) bool) bool {
			return slices.ContainsFunc(r.images, func(i model.Image) bool { return slices.Contains(i.Blobs, blob) && where(i) })
		}
		if has(func(i model.Image) bool { return i.Managed }) && !has(func(i model.Image) bool { return held[i.Digest] }) {
			freed += layerSize
		}
	}
	return freed, len(r.images) - len(held)
}

func rows(r *Review) (all []Row) {
	for e := range Entry(r.Len()) {
		all = append(all, r.Row(e))
	}
	return all
}

func checkCounters(t *testing.T, r *Review) {
	t.Helper()
	summary, counts := r.Summary(), r.Work().Counts()
	if freed, images := recount(r); summary.FreedBytes != freed || summary.DeleteImages != images {
		t.Fatalf("%+v, but a recount gives %d bytes and %d images", summary, freed, images)
	}
	var foretold model.Counts
	for event := range r.Deletions() {
		foretold.Add(event)
	}
	if foretold != counts || counts.Bytes != summary.FreedBytes || counts.Blobs != summary.DeleteBlobs || counts.Revisions != summary.DeleteRevisions {
		t.Fatalf("the work %+v differs from the summary %+v", counts, summary)
	}
	fresh := newReview(r.catalog, r.policy, underPolicy{})
	copy(fresh.toggles, r.toggles)
	if fresh.decide(); fresh.Summary() != summary || !slices.Equal(rows(fresh), rows(r)) || !slices.Equal(fresh.rules, r.rules) || !slices.Equal(fresh.groupCounts, r.groupCounts) {
		t.Fatalf("deciding anew differs: %s", cmp.Diff(rows(fresh), rows(r)))
	}
	for g := range Group(len(r.groups)) {
		group := r.Group(g)
		stored, freed := group.SharedStored, group.SharedFreed
		for _, child := range group.Children {
			stored, freed = stored+r.Group(child).Stored, freed+r.Group(child).Freed
		}
		for e := group.First; len(group.Children) == 0 && e < group.End; e++ {
			stored, freed = stored+r.Row(e).Stored, freed+r.Row(e).Frees
		}
		if stored != group.Stored || freed != group.Freed {
			t.Fatalf("%+v has parts of %d stored and %d freed", group, stored, freed)
		}
	}
	kept := summary.FreedBytes
	for _, part := range r.KeptBytes() {
		kept += part.Bytes
	}
	if kept != summary.StoredBytes {
		t.Fatalf("kept and freed bytes make %d, of %d", kept, summary.StoredBytes)
	}
}

func TestCountersMatchARecount(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rnd := rand.New(rand.NewPCG(seed, 0))
			r := randomFixture(rnd).review()
			untouched, before := r.Clone(), rows(r)
			for range 20 {
				checkCounters(t, r)
				switch e := Entry(rnd.IntN(r.Len())); rnd.IntN(8) {
				case 0:
					r.ToggleGroup(Group(rnd.IntN(len(r.groups))))
				case 1:
					r.Mark([]Entry{e, Entry(rnd.IntN(r.Len())), e})
				case 2:
					r.Undo()
				case 3:
					r.Reset()
				default:
					r.Toggle(e)
				}
			}
			for range 3 {
				other := randomFixture(rnd).policy
				other.UntagOnly = rnd.IntN(4) == 0
				checkCounters(t, r.WithPolicy(other))
				r = r.WithPolicy(other).WithPolicy(untouched.policy)
			}
			for r.Undo() != nil {
				checkCounters(t, r)
			}
			if !slices.Equal(rows(r), before) || !slices.Equal(rows(untouched), before) {
				t.Error("undoing everything, or a clone, differs from the start")
			}
		})
	}
}

func TestLinksThatARepositoryStillNeedsStay(t *testing.T) {
	f := newFixture()
	f.policy.KeepTagRevisions = 1
	f.push("shop/api:latest", "OLD", 9*oneDay, "os", "jdk", "old")
	f.image("shop/api", "child", oneDay, "os", "new")
	f.index("shop/api", "NEW", oneDay, "child")
	f.tag("shop/api:latest", "NEW", oneDay)
	f.push("shop/web:latest", "W", oneDay, "jdk")
	work := f.review().Work()
	if s := work.Streams[0]; len(work.Streams) != 1 || f.names(s.LayerLinks) != "layer jdk layer old" || f.names(s.ManifestLinks) != "OLD" {
		t.Errorf("unlinks %q and %q", f.names(s.LayerLinks), f.names(s.ManifestLinks))
	}
	want := []model.ImageWork{{Digest: digestOf("OLD"), UID: "OLD", Blobs: []model.Blob{{Digest: digestOf("layer old"), Size: layerSize}, {Digest: digestOf("OLD")}}}}
	if diff := cmp.Diff(want, work.Images); diff != "" {
		t.Error(diff)
	}
	f.policy.KeepBlobs = true
	if r := f.review(); r.Work().Counts() != (model.Counts{Streams: 1, Revisions: 1, Images: 1}) || r.Summary().FreedBytes != 0 {
		t.Errorf("--prune-registry=false gives %+v", r.Work().Counts())
	}
}

func TestExplainDividesTheStorage(t *testing.T) {
	f := newFixture()
	f.push("shop/api:v1", "A", oneDay, "os", "jdk", "a1", "a2")
	f.push("shop/api:v2", "B", oneDay, "os", "jdk")
	f.push("blog/web:v1", "W", oneDay, "os")
	r := f.review()
	x := r.Explain(f.entry(t, r, "A"))
	want := []model.Share{{Blobs: 2, Bytes: 2 * layerSize}, {Blobs: 1, Bytes: layerSize, Images: 1}, {Blobs: 1, Bytes: layerSize, Images: 2}}
	if diff := cmp.Diff(want, []model.Share{x.Own, x.InStream, x.Elsewhere}); diff != "" {
		t.Error(diff)
	}
}
