package images

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// startingPoint is a review before the user changed anything.
type startingPoint struct {
	version, keepTagRevisions int
}

// loadCached shows the cached review and starts to catch up. With none, it is loadFirst.
func (r *reviewer) loadCached(ctx context.Context, progress func(model.KindStatus)) (screen.Update, error) {
	cached := r.config.Cached(ctx)
	if cached == nil {
		return r.loadFirst(ctx, progress)
	}
	adopt := r.prepare(ctx, cached, listOptions{})
	return func() {
		adopt()
		r.asCached = startingPoint{r.version, cached.Policy().KeepTagRevisions}
		r.app.ShowCached(r.list, cached.Snapshot().Taken)
		r.app.CatchUp(r.loadBehindCached)
	}, nil
}

func (r *reviewer) loadBehindCached(ctx context.Context, progress func(model.KindStatus)) (screen.Update, error) {
	loaded, err := r.config.Load(ctx, progress)
	return func() { r.replaceCached(loaded) }, err
}

// replaceCached switches to the loaded review. Keys wait meanwhile, so no change is lost.
func (r *reviewer) replaceCached(loaded *prune.Review) {
	cached, options, changed := r.review, r.listOptions(), r.version != r.asCached.version
	r.app.Await(func() screen.Update {
		review := loaded
		if changed {
			var err error
			if review, err = r.carryChanges(cached, loaded); err != nil {
				return func() { r.app.EndCatchUp(err) }
			}
		}
		options.group, _ = sameGroup(cached, review, options.group)
		adopt := r.prepare(r.app.Context, review, options)
		return func() {
			adopt()
			r.app.EndCatchUp(nil)
			r.checkRegistry()
			r.app.Tell("Caught up with the cluster. The plan frees %s.", text.Size(review.Summary().FreedBytes))
		}
	})
}

// carryChanges makes in the loaded review what the user changed in the cached one,
// and takes nothing else from that.
func (r *reviewer) carryChanges(cached, loaded *prune.Review) (*prune.Review, error) {
	review, policy := loaded.WithTogglesOf(cached), loaded.Policy()
	count := cached.Policy().KeepTagRevisions
	unsaved := slices.DeleteFunc(slices.Clone(cached.Policy().Rules), func(rule model.TagRule) bool { return rule.Source != model.Unsaved })
	if count == r.asCached.keepTagRevisions && len(unsaved) == 0 {
		return review, nil
	}
	if count != r.asCached.keepTagRevisions {
		policy.KeepTagRevisions = count
	}
	policy.Rules = slices.Insert(slices.Clone(policy.Rules), suggest.FileRules(policy), unsaved...)
	return r.redecide(review.WithPolicy(policy))
}
