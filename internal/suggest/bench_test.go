package suggest

import (
	"fmt"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/suggest/suggesttest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// large has 200,000 images of ten layers, in 2,000 streams of 200 namespaces. Each has
// a tag of its own, nine in ten of them machine-made, and is a revision of latest.
func large() *prune.Review {
	c := suggesttest.NewCluster()
	for s := range 2000 {
		name := fmt.Sprintf("team-%d/app-%d", s%200, s)
		stream := model.Stream{Name: fixture.Stream(name), Created: c.Taken.Add(-999 * day), Tags: []model.Tag{{Name: "latest"}}}
		for i := range 100 {
			label, age := fmt.Sprint(s, " ", i), time.Duration(i+1)*day
			digest := c.Image(label, age, "os 1", "os 2", "os 3", "os 4", name+" 1", name+" 2", name+" 3", label+" 2")
			tag := []string{"commit-" + digest.Short()[:7], fmt.Sprint("pr-", i), fmt.Sprint("v1.", i)}[max(0, i%10-7)]
			revision := model.Revision{Digest: digest, Created: c.Taken.Add(-age), Source: "registry.example/" + name + "@"}
			stream.Tags[0].Revisions = append(stream.Tags[0].Revisions, revision)
			stream.Tags = append(stream.Tags, model.Tag{Name: tag, Revisions: []model.Revision{revision}})
			if i%25 == 0 {
				c.Use(name + "@" + digest.String())
			}
		}
		c.Streams = append(c.Streams, stream)
	}
	return c.Review()
}

func BenchmarkAt200000Images(b *testing.B) {
	review := large()
	everywhere := model.TagRule{Tags: Patterns("commit-<hex7>"), KeepTags: new(10)}
	inNamespace := everywhere
	inNamespace.Streams = []model.Glob{"team-7/*"}
	stored := review.Summary().StoredBytes
	for _, c := range []struct {
		name string
		work func()
	}{
		{"preview in a namespace", func() { Preview(review, 0, inNamespace) }},
		{"preview everywhere", func() { Preview(review, 0, everywhere) }},
		{"reach everywhere", func() { ReachOf(review, nil, everywhere) }},
		{"suggest", func() { Propose(review, Options{}) }},
		{"suggest for a goal", func() { Propose(review, Options{Goal: stored / 2}) }},
		{"suggest for a goal out of reach", func() { Propose(review, Options{Goal: stored}) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.work()
			}
		})
	}
}
