package images

import (
	"context"

	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) listOptions() listOptions {
	return listOptions{r.opened, r.list.Filter, subset(r.list.Show) % subsets, r.list.Order}
}

func (r *reviewer) display(l listing, wanted int) {
	r.listed = l
	r.list.Replace(l.ids, wanted)
}

func (r *reviewer) Arrange() {
	cursor := r.list.FollowedRow()
	if r.listed.filter == "" {
		r.beforeFilter = cursor
	}
	switch r.list.Filter {
	case r.listed.filter:
		r.relist(cursor)
	case "":
		r.relist(r.beforeFilter)
	default:
		r.relist(screen.NoRow)
	}
}

func (r *reviewer) relist(wanted int) {
	r.cancelListing()
	ctx, cancel := context.WithCancel(r.app.Context)
	r.cancelListing = cancel
	review, options := r.review, r.listOptions()
	r.app.Await(func() screen.Update {
		listed := newListing(ctx, review, options)
		return func() {
			if ctx.Err() == nil {
				r.display(listed, wanted)
			}
		}
	})
}

func (r *reviewer) Opens(id int) bool { return !r.listed.entries && id != sharedRow }

func (r *reviewer) Open(id int) {
	r.opened = prune.Group(id)
	r.relist(screen.NoRow)
}

func (r *reviewer) Nested() bool { return r.opened != prune.Cluster }

func (r *reviewer) Up() {
	from := r.opened
	r.opened = r.review.Group(from).Parent
	r.relist(int(from))
}
