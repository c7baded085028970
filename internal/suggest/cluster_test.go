package suggest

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

var now = time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC)

// cluster builds a snapshot whose images share a base layer, and have 10 MiB of their own.
type cluster struct{ model.Snapshot }

func newCluster() *cluster { return &cluster{model.Snapshot{Taken: now}} }

func (c *cluster) image(label string, age time.Duration, layers ...string) model.Digest {
	image := model.Image{Digest: fixture.Digest(label), Created: now.Add(-age), Managed: true}
	for _, layer := range append(layers, "base", label) {
		image.Blobs = append(image.Blobs, c.Blobs.Add(model.Blob{Digest: fixture.Digest("layer " + layer), Size: 10 * mib}))
	}
	c.Images = append(c.Images, image)
	return image.Digest
}

// tag adds a revision that is older than those that the tag has.
func (c *cluster) tag(stream, name string, digest model.Digest, age time.Duration) {
	i := slices.IndexFunc(c.Streams, func(s model.Stream) bool { return s.Name == fixture.Stream(stream) })
	if i < 0 {
		i, c.Streams = len(c.Streams), append(c.Streams, model.Stream{Name: fixture.Stream(stream), Created: now.Add(-999 * day)})
	}
	s := &c.Streams[i]
	if s.Tag(name) == nil {
		s.Tags = append(s.Tags, model.Tag{Name: name})
	}
	s.Tag(name).Revisions = append(s.Tag(name).Revisions, model.Revision{Digest: digest, Created: now.Add(-age)})
}

// push gives each name an image of its own, newest first.
func (c *cluster) push(stream string, names ...string) {
	for i, name := range names {
		age := time.Duration(i+1) * day
		c.tag(stream, name, c.image(fmt.Sprint(len(c.Images)), age), age)
	}
}

func (c *cluster) use(reference string) {
	c.References = append(c.References, model.Reference{
		User: &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "qa", Name: "app"}, Created: now.Add(-day)},
		Text: "registry.example/" + reference, Strength: model.InUse,
	})
}

func (c *cluster) review() *prune.Review { return prune.New(&c.Snapshot, model.DefaultPolicy()) }

// series fills a format with n numbers.
func series(format string, first, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf(format, first+i))
	}
	return names
}

// hashes fills a format with n hashes of a length.
func hashes(format string, length, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf(format, fixture.Digest(fmt.Sprint(format, i)).String()[len("sha256:"):][:length]))
	}
	return names
}
