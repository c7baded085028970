package prune

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

// chain has indexes that each name the one before, and at the bottom an image with a
// commit. The top is a revision of shop/api:latest, and with everyLevel so is each other.
func chain(depth int, everyLevel bool) *fixture {
	f := newFixture()
	f.image("shop/api", "0", 100*time.Hour).Provenance = &model.Provenance{Commit: "4f2a9c8"}
	latest := f.tagNamed("shop/api:latest")
	for i := 1; i <= depth; i++ {
		f.index("shop/api", strconv.Itoa(i), 100*time.Hour, strconv.Itoa(i-1))
		if everyLevel || i == depth {
			latest.Revisions = append(latest.Revisions, model.Revision{Digest: digestOf(strconv.Itoa(i)), Created: today.Add(-100 * time.Hour)})
		}
	}
	slices.Reverse(latest.Revisions)
	return f
}

// deepCases make a snapshot whose plan lists every level of a chain.
var deepCases = map[string]func(depth int) *fixture{
	"the top goes": func(depth int) *fixture {
		f := chain(depth, false)
		f.policy.KeepTagRevisions = 0
		return f
	},
	"each level goes": func(depth int) *fixture {
		f := chain(depth, true)
		f.policy.KeepTagRevisions = 0
		return f
	},
	"only the top stays": func(depth int) *fixture { return chain(depth, true) },
	"in any registry": func(depth int) *fixture {
		f := chain(depth, false)
		f.Registry, f.policy.Rules = &model.Registry{}, []model.TagRule{{KeepTags: new(0)}}
		return f
	},
}

// readWholePlan does all that a report and a run ask of a review, and counts the plan's entries.
func readWholePlan(f *fixture) (entries int) {
	r := f.review()
	plan := r.Plan()
	Approve(plan).Narrow(r.snapshot, f.policy).Spared()
	r.Audit()
	r.Work()
	r.Loss()
	r.KeptBytes()
	return len(slices.Collect(plan.Revisions)) + len(slices.Collect(plan.Images)) + len(slices.Collect(plan.Namespaces))
}

func TestADeepIndexCostsMemoryByItsDepth(t *testing.T) {
	for name, build := range deepCases {
		cost := func(depth int) uint64 {
			f := build(depth)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if entries := readWholePlan(f); entries < depth {
				t.Errorf("%s: the plan has %d entries at depth %d", name, entries, depth)
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if shallow, deep := cost(250), cost(2000); deep > 16*shallow {
			t.Errorf("%s: eight times the depth allocates %d bytes, against %d", name, deep, shallow)
		}
	}
}

func BenchmarkADeepIndex(b *testing.B) {
	for name, build := range deepCases {
		for _, depth := range []int{2000, 16_000} {
			f := build(depth)
			b.Run(fmt.Sprint(name, "/", depth), func(b *testing.B) {
				for b.Loop() {
					readWholePlan(f)
				}
			})
		}
	}
}

func TestADeepIndexHasWhatIsBelowIt(t *testing.T) {
	r := chain(20, true).review()
	for e := range Entry(r.Len()) {
		if row := r.Row(e); row.Size != 2*layerSize || r.Provenance(e).Commit != "4f2a9c8" {
			t.Errorf("#%d has %d bytes and %+v", row.Position, row.Size, r.Provenance(e))
		}
	}
	for e, want := range map[Entry]string{3: "latest", 9: "latest", 19: "part of the index " + digestOf("9").Short()} {
		if reasons := r.Reasons(e); reasons[len(reasons)-1].Detail != want {
			t.Errorf("entry %d has the reasons %+v, want its image kept as %s", e, reasons, want)
		}
	}
}

// Here an index may name any other, so they share children and form cycles.
func TestTangledIndexesAreMeasuredAndHeldWhole(t *testing.T) {
	const images = 12
	for seed := range uint64(200) {
		rnd, f := rand.New(rand.NewPCG(seed, 0)), newFixture()
		f.policy.KeepTagRevisions = 1
		for i := range images {
			label, stream := strconv.Itoa(i), fmt.Sprintf("ns%d/app%d", rnd.IntN(2), rnd.IntN(2))
			if rnd.IntN(2) == 0 {
				f.image(stream, label, oneDay, label, fmt.Sprint("shared", rnd.IntN(3)))
			} else {
				f.index(stream, label, oneDay, strconv.Itoa(rnd.IntN(images)), strconv.Itoa(rnd.IntN(images)))
			}
			if rnd.IntN(2) == 0 {
				f.tag(stream+":latest", label, oneDay)
			}
		}
		r := f.review()
		checkCounters(t, r)
		for image := range imageID(images) {
			if want := int64(layerSize * len(r.familyBlobs(image))); r.sizes[image] != want {
				t.Fatalf("seed %d: image %d has %d bytes, want %d", seed, image, r.sizes[image], want)
			}
		}
		for range 10 {
			r.Toggle(Entry(rnd.IntN(r.Len())))
			if _, free := recount(r); r.Summary().DeleteImages > free {
				t.Fatalf("seed %d: %d images go, but only %d are free to", seed, r.Summary().DeleteImages, free)
			}
		}
	}
}

func TestIndexesInACycleAreWalkedOnce(t *testing.T) {
	f := newFixture()
	f.index("shop/api", "A", time.Hour, "B", "B", "A")
	f.index("shop/api", "B", time.Hour, "A", "C", "gone")
	f.image("shop/api", "C", time.Hour)
	x := newImageIndex(f.Images)
	if got := x.family(0); !slices.Equal(got, []imageID{0, 1, 2}) {
		t.Errorf("the family of A is %v", got)
	}
	for label, want := range map[string][]imageID{"A": {1}, "C": {0, 1}, "gone": {0, 1}} {
		if got := x.ancestors(digestOf(label)); !slices.Equal(got, want) {
			t.Errorf("above %s are %v, want %v", label, got, want)
		}
	}
}
