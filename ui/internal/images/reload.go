package images

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) reload() { r.reloadThen(func() {}) }

func (r *reviewer) reloadThen(then func()) {
	if r.app.ShowsCached() {
		r.app.CatchUp(r.loadBehindCached)
		return
	}
	if r.config.Reload == nil {
		r.app.Warn("This review cannot be reloaded.")
		return
	}
	old, options := r.review.Clone(), r.listOptions()
	r.slow = &slowFacts{} // two snapshots are about to be in memory
	r.app.Load(func(ctx context.Context, progress func(model.KindStatus)) (screen.Update, error) {
		snapshot, err := r.config.Reload(ctx, old.Snapshot(), progress)
		if err != nil {
			return nil, err
		}
		review, err := r.redecide(old.WithSnapshot(snapshot))
		if err != nil {
			return nil, err
		}
		options.group, _ = sameGroup(old, review, options.group)
		adopt := r.prepare(ctx, review, options)
		return func() {
			adopt()
			r.app.SetHome(r.list)
			r.checkRegistry()
			then()
		}, nil
	})
}

// sameGroup finds a group in a later review, or else the nearest above it.
func sameGroup(old, next *prune.Review, g prune.Group) (_ prune.Group, found bool) {
	if g == prune.Cluster {
		return g, true
	}
	parent, found := sameGroup(old, next, old.Group(g).Parent)
	children := next.Group(parent).Children
	i := slices.IndexFunc(children, func(child prune.Group) bool { return next.Group(child).Name == old.Group(g).Name })
	if !found || i < 0 {
		return parent, false
	}
	return children[i], true
}

// cursorIn finds the row under the cursor in a later review.
func (r *reviewer) cursorIn(next *prune.Review) int {
	old := r.review
	id, hasRow := r.list.Current()
	switch {
	case !hasRow:
		return screen.NoRow
	case id == sharedRow:
		return sharedRow
	case !r.listed.entries:
		if g, found := sameGroup(old, next, prune.Group(id)); found {
			return int(g)
		}
		return screen.NoRow
	}
	was := old.Row(prune.Entry(id))
	g, found := sameGroup(old, next, was.Group)
	for e, end := next.Group(g).First, next.Group(g).End; found && e < end; e++ {
		if row := next.Row(e); row.Tag == was.Tag && row.Digest == was.Digest {
			return int(e)
		}
	}
	return screen.NoRow
}
