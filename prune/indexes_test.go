package prune

import (
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"
)

func TestADeepIndexCostsMemoryByItsDepth(t *testing.T) {
	cost := func(depth int) uint64 {
		f := newFixture()
		f.image("shop/api", "0", 100*time.Hour)
		for i := 1; i <= depth; i++ {
			f.index("shop/api", strconv.Itoa(i), 100*time.Hour, strconv.Itoa(i-1))
		}
		f.tag("shop/api:latest", strconv.Itoa(depth), 100*time.Hour)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r := f.review()
		runtime.ReadMemStats(&after)
		if got := r.sizeOf(imageID(depth)); got != 2*layerSize || len(r.servingEntries(digestOf("0"))) != 1 {
			t.Errorf("at depth %d the top index has %d bytes, or does not serve the image", depth, got)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if shallow, deep := cost(500), cost(4000); deep > 16*shallow {
		t.Errorf("eight times the depth allocates %d bytes, against %d", deep, shallow)
	}
}

func TestIndexesInACycleAreWalkedOnce(t *testing.T) {
	f := newFixture()
	f.index("shop/api", "A", time.Hour, "B", "B", "A")
	f.index("shop/api", "B", time.Hour, "A", "C", "gone")
	f.image("shop/api", "C", time.Hour)
	x := newImageIndex(f.Images)
	if got := slices.Collect(x.family(0)); !slices.Equal(got, []imageID{0, 1, 2}) {
		t.Errorf("the family of A is %v", got)
	}
	for label, want := range map[string][]imageID{"A": {1}, "C": {0, 1}, "gone": {0, 1}} {
		if got := x.ancestors(digestOf(label)); !slices.Equal(got, want) {
			t.Errorf("above %s are %v, want %v", label, got, want)
		}
	}
}
