package remove

import (
	"context"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/repostest"
	"github.com/prune-review/prune-review/model"
)

// cascading deletes an index's platforms with it.
type cascading struct{ *repostest.Registry }

func (c cascading) List(ctx context.Context, name model.StreamName) (repos.Listing, error) {
	listing, err := c.Registry.List(ctx, name)
	listing.DeleteTakesChildren = true
	return listing, err
}

func (c cascading) Delete(ctx context.Context, manifest model.ManifestRef, tags []string) error {
	for _, child := range c.Parsed(manifest.Digest).Children {
		delete(c.Repos[manifest.Repository].Manifests, child.Digest)
	}
	return c.Registry.Delete(ctx, manifest, tags)
}

func TestAnIndexStaysIfItWouldTakeAPlatformInUse(t *testing.T) {
	w := newWorld(t, 1)
	r := w.registry
	w.adapt = func(repos.Adapter) repos.Adapter { return cascading{r} }
	used := model.ImageRef{Path: "app", Digest: r.Push("app", w.image())}
	r.Push("app:pr-1", r.Index(used.Digest, r.Push("app", w.image())))
	r.Push("app:pr-2", r.Index(r.Push("app", w.image()), r.Push("app", w.image())))
	r.Push("app:pr-3", w.image())
	w.users = append(w.users, used)
	review, reader := w.review(prPolicy(1))
	_, err := w.run(t.Context(), review, reader)
	fixture.Must(t, err)
	if !w.pulls(used) {
		t.Error("the platform in use is gone")
	}
	if w.pulls(model.ImageRef{Path: "app", Tag: "pr-2"}) {
		t.Error("the index that nothing needs is still there")
	}
}
