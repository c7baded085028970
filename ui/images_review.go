package ui

import (
	"context"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// imageReview is the review of images, and the source of its list.
type imageReview struct {
	*list
	Images
	// review changes in place only on a key. So work that keys wait for may
	// read it, and any other work needs a clone.
	review *prune.Review
	survey
	// edits holds the size of each change that can be undone.
	edits    []int
	listed   listing
	registry *registryCheck

	// at is the group that the user has opened, and left is the row that the
	// cursor was on there when the filter began.
	at   prune.Group
	left int
	// abandon stops the making of a listing that is no longer wanted.
	abandon func()
}

// survey is what is slow to find out about a review, and the same after a toggle.
type survey struct {
	audit    model.Report
	warnings []string
	unread   []model.KindStatus
}

func surveyOf(review *prune.Review) survey {
	audit := review.Audit()
	return survey{audit, append(text.PrunerWarnings(audit), review.Warnings()...), review.Snapshot().Unread()}
}

type registryCheck struct {
	done bool
	err  error
}

func startImages(a *app, images Images) {
	if images.Obstacles == nil {
		images.Obstacles = unreadKinds
	}
	r := &imageReview{Images: images, abandon: func() {}}
	r.list = &list{app: a, source: r}
	a.heading = r.heading
	a.load(func(ctx context.Context, progress func(model.KindStatus)) (update, error) {
		review, err := r.Load(ctx, progress)
		if err != nil {
			return nil, err
		}
		return r.adopt(ctx, review, choice{}, noRow), nil
	})
}

// adopt prepares, in the background, to show a review that has just been read.
func (r *imageReview) adopt(ctx context.Context, review *prune.Review, c choice, wanted int) update {
	survey, listed := surveyOf(review), newListing(ctx, review, c)
	return func() {
		r.takeOver(review)
		r.survey, r.edits, r.at, r.left = survey, nil, c.group, noRow
		r.display(listed, wanted)
		r.app.views = []view{r.list}
		r.checkRegistry()
	}
}

// takeOver shows a review that was decided anew, in which a group that the user
// kept may have come to overrule the policy.
func (r *imageReview) takeOver(next *prune.Review) {
	if r.review != nil && next.Group(prune.Cluster).Changed > r.review.Group(prune.Cluster).Changed {
		r.app.unsaved = true
	}
	r.review = next
}

func (r *imageReview) checkRegistry() {
	if r.CheckRegistry == nil {
		return
	}
	check, snapshot := &registryCheck{}, r.review.Snapshot()
	r.registry = check
	r.app.background(func() update {
		err := r.CheckRegistry(r.app.ctx, snapshot)
		return func() { *check = registryCheck{true, err} }
	})
}

func (r *imageReview) rowActions() []action {
	toggle := "keep/delete"
	if !r.listed.entries {
		toggle = "keep all"
	}
	return []action{{keyToggle, toggle, r.onRow(r.toggle)}, {keyUndo, "", r.undo}, {keyPin, "", r.onRow(r.pin)}}
}

func (r *imageReview) listActions() []action {
	return []action{
		{keyDelete, "delete…", r.summarise},
		{keyKept, "what stays", r.showKept},
		{keyMarkAll, "", r.markAll},
		{keyKeepAll, "", r.keepAll},
		{keyReset, "", r.reset},
		{keyMore, "revisions", func() { r.keepRevisions(+1) }},
		{keyFewer, "", func() { r.keepRevisions(-1) }},
		{keyWrite, "write", r.writePlan},
		{keyReload, "reload", r.reload},
		{keyAudit, "audit", r.showAudit},
		{keyKinds, "kinds", r.showKinds},
		{keyWarnings, "", func() { r.app.showWarnings(r.adaptAll(r.warnings)) }},
	}
}
