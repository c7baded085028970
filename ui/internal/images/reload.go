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
	if r.config.Reload == nil {
		r.app.Warn("This review cannot be reloaded.")
		return
	}
	old, c, listsEntries := r.review.Clone(), r.listOptions(), r.listed.entries
	cursor, hasRow := r.list.Current()
	r.app.Load(func(ctx context.Context, progress func(model.KindStatus)) (screen.Update, error) {
		snapshot, err := r.config.Reload(ctx, old.Snapshot(), progress)
		if err != nil {
			return nil, err
		}
		review, err := r.redecide(old.WithSnapshot(snapshot))
		if err != nil {
			return nil, err
		}
		wanted := screen.NoRow
		group, found := sameGroup(old, review, c.group)
		c.group = group
		if hasRow && cursor != sharedRow && (found || c.filter != "") {
			wanted = sameRow(old, review, cursor, listsEntries)
		}
		adopt := r.prepare(ctx, review, c, wanted)
		return func() { adopt(); then() }, nil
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

func sameRow(old, next *prune.Review, id int, isEntry bool) int {
	if !isEntry {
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
