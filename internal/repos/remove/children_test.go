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

func (c cascading) Delete(ctx context.Context, manifest model.ManifestRef, tags []string) error {
	for _, child := range c.Parsed(manifest.Digest).Children {
		delete(c.Repos[manifest.Repository].Manifests, child.Digest)
	}
	return c.Registry.Delete(ctx, manifest, tags)
}

// Harbor and Quay rely on this.
func TestAnIndexStaysWhileAPlatformIsNeeded(t *testing.T) {
	for _, how := range []string{"in use", "pinned", "in use after the review"} {
		w, policy := newWorld(t, 1), prPolicy(1)
		r := w.registry
		w.adapt = func(repos.Adapter) repos.Adapter { return cascading{r} }
		needed := model.ImageRef{Path: "app", Digest: r.Push("app", w.image())}
		r.Push("app:pr-1", r.Index(needed.Digest, r.Push("app", w.image())))
		r.Push("app:pr-2", r.Index(r.Push("app", w.image()), r.Push("app", w.image())))
		r.Push("app:pr-3", w.image())
		switch how {
		case "in use":
			w.users = append(w.users, needed)
		case "pinned":
			policy.Pins = []model.Pin{{Ref: needed.String()}}
		}
		review, reader := w.review(policy)
		if how == "in use after the review" {
			w.users = append(w.users, needed)
		}
		_, err := w.run(t.Context(), review, reader)
		fixture.Must(t, err)
		if !w.pulls(needed) {
			t.Errorf("the platform that is %s is gone", how)
		}
		if w.pulls(model.ImageRef{Path: "app", Tag: "pr-2"}) {
			t.Error("the index that nothing needs is still there")
		}
	}
}
