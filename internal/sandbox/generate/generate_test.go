package generate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestDemoSize(t *testing.T) {
	for asked, want := range map[int]int{0: demoImages, 1: 250, 400: 400, 3000: 3000} {
		if got := len(Demo(time.Now(), asked).State().Images); got < want*9/10 || got > want*11/10 {
			t.Errorf("Demo(%d) has %d images, want about %d", asked, got, want)
		}
	}
}

func TestDemoKeepsMostBytesInCommitTags(t *testing.T) {
	c := Demo(time.Now(), 0)
	before := c.StoredBytes()
	for tag, digests := range c.State().Tags {
		if strings.Contains(tag, ":commit-") {
			for _, blob := range c.Blobs(digests[0])[4:] { // past its manifest, config and bases
				c.RemoveBlob(blob)
			}
		}
	}
	if after := c.StoredBytes(); after > before/2 {
		t.Errorf("%d of %d bytes are outside commit tags", after, before)
	}
}

func TestGeneratorsAreSoundAndRepeatable(t *testing.T) {
	generators := map[string]func(time.Time) *sandbox.Cluster{
		"demo":      func(now time.Time) *sandbox.Cluster { return Demo(now, 0) },
		"benchmark": func(now time.Time) *sandbox.Cluster { return Benchmark(now, 50, 120) },
		"random": func(now time.Time) *sandbox.Cluster {
			c, _ := Random(now, 7, RandomOptions{})
			return c
		},
	}
	for name, generate := range generators {
		t.Run(name, func(t *testing.T) {
			c := generate(time.Now())
			if diff := cmp.Diff(c.State(), generate(time.Now().Add(100*sandbox.Day)).State()); diff != "" {
				t.Errorf("a later cluster differs:\n%s", diff)
			}
			if broken, orphans := c.Broken(), c.Orphans(); len(broken)+len(orphans) > 0 {
				t.Errorf("broken: %v, orphans: %v", broken, orphans)
			}
		})
	}
}

func TestRandomNeedsCanBePulled(t *testing.T) {
	kinds := map[string]bool{}
	for seed := range uint64(100) {
		c, needs := Random(time.Now(), seed, RandomOptions{OnlyOC: seed%2 == 0})
		for _, need := range needs {
			kind, name, _ := strings.Cut(need.By, " ")
			kinds[kind] = true
			if why := c.WhyUnpullable(need.Repo, need.Digest); why != "" || c.Get(kind, name) == nil {
				t.Errorf("seed %d: %s is missing, or cannot pull: %s", seed, need.By, why)
			}
		}
	}
	if len(kinds) != 14 {
		t.Errorf("the seeds use %d kinds, want 14: %v", len(kinds), kinds)
	}
}

func TestBenchmarkShape(t *testing.T) {
	for _, size := range []struct{ images, revisions, want int }{{100, 0, 100}, {100, 250, 250}, {50, 333, 333}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			c := Benchmark(time.Now(), size.images, size.revisions)
			state, revisions := c.State(), 0
			for _, digests := range state.Tags {
				revisions += len(digests)
			}
			got := []int{len(state.Images), revisions, len(c.List("Pod")), len(c.List("ReplicaSet"))}
			if diff := cmp.Diff([]int{size.images, size.want, size.images / 5, size.images / 5}, got); diff != "" {
				t.Errorf("images, revisions, pods and replica sets:\n%s", diff)
			}
			image, err := c.Get("Image", state.Images[0]).MarshalJSON()
			if err != nil {
				t.Fatal(err)
			}
			if bytes := len(image); bytes < 6400 || bytes > 6600 {
				t.Errorf("an image is %d bytes of JSON, want about 6500", bytes)
			}
		})
	}
}

func BenchmarkGenerateAndStart(b *testing.B) {
	for b.Loop() {
		server, err := Benchmark(time.Now(), 10_000, 25_000).Start(sandbox.Options{})
		if err != nil {
			b.Fatal(err)
		}
		server.Close()
	}
}
