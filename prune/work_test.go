package prune

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestWorkLeavesWhatIsHeld(t *testing.T) {
	asLayer := func(f *fixture, image int, label string) {
		f.Images[image].Blobs = append(f.Images[image].Blobs, f.Blobs.Add(model.Blob{Digest: digestOf(label)}))
	}
	for name, c := range map[string]struct {
		build        func(*fixture)
		links, blobs string
	}{
		"an old revision":               {func(*fixture) {}, "A", "A layer A"},
		"a manifest that is a layer":    {func(f *fixture) { asLayer(f, 4, "A") }, "A", "layer A"},
		"a layer that is a manifest":    {func(f *fixture) { asLayer(f, 0, "E") }, "A", "A layer A"},
		"an untagged image that stays":  {func(f *fixture) { f.image("shop/api", "U", time.Minute) }, "A", "A layer A"},
		"an untagged image from afar":   {func(f *fixture) { f.image("shop/api", "U", oneDay).Managed = false }, "A", "A U layer A layer U"},
		"an untagged image pushed here": {func(f *fixture) { f.image("shop/api", "U", oneDay) }, "A U", "A U layer A layer U"},
		"--untag-only":                  {func(f *fixture) { f.policy.UntagOnly = true }, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			f.policy.KeepTagRevisions = 4
			c.build(f)
			work := f.review().Work()
			var blobs []model.Digest
			for _, image := range work.Images {
				for _, blob := range image.Blobs {
					blobs = append(blobs, blob.Digest)
				}
			}
			if diff := cmp.Diff([]string{c.links, c.blobs}, []string{f.names(work.Streams[0].ManifestLinks), f.names(blobs)}); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWorkNamesTheTagsThatGoOrMove(t *testing.T) {
	f := five()
	f.commits()
	f.history("shop/api:old", "V W X Y")
	r := f.review()
	r.Toggle(f.entry(t, r, "E"))
	work := r.Work().Streams[0]
	if diff := cmp.Diff([][]string{{"commit-1", "commit-2"}, {"latest"}}, [][]string{work.RemovedTags, work.MovedTags}); diff != "" {
		t.Error(diff)
	}
}

func TestAnIndexNeedsTheLayersOfItsPlatforms(t *testing.T) {
	f := five()
	f.index("shop/api", "I", oneDay, "A")
	if got := f.names(f.review().Needs(digestOf("I"))); got != "A I layer A layer base" {
		t.Errorf("it needs %q", got)
	}
}

func TestAnIndexGoesAfterAllThatIsBelowIt(t *testing.T) {
	f := newFixture()
	f.image("shop/api", "A", oneDay)
	want := []model.Digest{digestOf("A")}
	for _, label := range []string{"B", "C", "D", "E"} {
		f.index("shop/api", label, oneDay, f.labels[want[len(want)-1]])
		want = append(want, digestOf(label))
	}
	var got []model.Digest
	for _, image := range f.review().Work().Images {
		got = append(got, image.Digest)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
