package ui

import (
	"context"

	"github.com/prune-review/prune-review/prune"
)

func (r *imageReview) choice() choice {
	return choice{r.at, r.filter, subset(r.show) % subsets, r.order}
}

func (r *imageReview) display(l listing, wanted int) {
	r.listed = l
	r.replace(l.ids, wanted)
}

func (r *imageReview) arrange() {
	cursor := r.followed()
	if r.listed.filter == "" {
		r.left = cursor
	}
	switch r.filter {
	case r.listed.filter:
		r.relist(cursor)
	case "":
		r.relist(r.left)
	default:
		r.relist(noRow)
	}
}

func (r *imageReview) relist(wanted int) {
	r.abandon()
	ctx, cancel := context.WithCancel(r.app.ctx)
	r.abandon = cancel
	review, c := r.review, r.choice()
	r.app.await(func() update {
		listed := newListing(ctx, review, c)
		return func() {
			if ctx.Err() == nil {
				r.display(listed, wanted)
			}
		}
	})
}

func (r *imageReview) opens(id int) bool { return !r.listed.entries && id != sharedRow }

func (r *imageReview) open(id int) {
	r.at = prune.Group(id)
	r.relist(noRow)
}

func (r *imageReview) nested() bool { return r.at != prune.Cluster }

func (r *imageReview) up() {
	from := r.at
	r.at = r.review.Group(from).Parent
	r.relist(int(from))
}
