// Package suggesttest builds snapshots with many naming habits, for tests.
package suggesttest

import (
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const (
	day = 24 * time.Hour
	mib = 1 << 20
)

var Now = time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC)

// Cluster builds a snapshot whose images share a base layer, and have 10 MiB of their own.
type Cluster struct{ model.Snapshot }

func NewCluster() *Cluster { return &Cluster{model.Snapshot{Taken: Now}} }

func (c *Cluster) Image(label string, age time.Duration, layers ...string) model.Digest {
	image := model.Image{Digest: fixture.Digest(label), Created: Now.Add(-age), Managed: true}
	for _, layer := range append(layers, "base", label) {
		image.Blobs = append(image.Blobs, c.Blobs.Add(model.Blob{Digest: fixture.Digest("layer " + layer), Size: 10 * mib}))
	}
	c.Images = append(c.Images, image)
	return image.Digest
}

// Tag adds a revision that is older than those that the tag has.
func (c *Cluster) Tag(stream, name string, digest model.Digest, age time.Duration) {
	i := slices.IndexFunc(c.Streams, func(s model.Stream) bool { return s.Name == fixture.Stream(stream) })
	if i < 0 {
		i, c.Streams = len(c.Streams), append(c.Streams, model.Stream{Name: fixture.Stream(stream), Created: Now.Add(-999 * day)})
	}
	s := &c.Streams[i]
	if s.Tag(name) == nil {
		s.Tags = append(s.Tags, model.Tag{Name: name})
	}
	s.Tag(name).Revisions = append(s.Tag(name).Revisions, model.Revision{Digest: digest, Created: Now.Add(-age)})
}

// Push gives each name an image of its own, newest first.
func (c *Cluster) Push(stream string, names ...string) {
	for i, name := range names {
		age := time.Duration(i+1) * day
		c.Tag(stream, name, c.Image(fmt.Sprint(len(c.Images)), age), age)
	}
}

func (c *Cluster) Use(reference string) {
	c.References = append(c.References, model.Reference{
		User: &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "qa", Name: "app"}, Created: Now.Add(-day)},
		Text: "registry.example/" + reference, Strength: model.InUse,
	})
}

func (c *Cluster) Review() *prune.Review { return prune.New(&c.Snapshot, model.DefaultPolicy()) }

// Series fills a format with n numbers.
func Series(format string, first, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf(format, first+i))
	}
	return names
}

// Hashes fills a format with n hashes of a length.
func Hashes(format string, length, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf(format, fixture.Digest(fmt.Sprint(format, i)).String()[len("sha256:"):][:length]))
	}
	return names
}
