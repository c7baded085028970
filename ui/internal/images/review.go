package images

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/freemore"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// reviewer is the review of images, and the source of its list.
type reviewer struct {
	app    *screen.App
	list   *screen.List
	config Config
	// review changes in place only on a key. So work that keys wait for may
	// read it, and any other work needs a clone.
	review   *prune.Review
	version  int
	analysis analysis
	// edits holds the scope of each change that can be undone.
	edits    []editScope
	listed   listing
	slow     *slowFacts
	registry *registryCheck
	freeMore *freemore.Tab
	// asCached is how the cached review began, to tell what the user has changed in it.
	asCached startingPoint

	// opened is the group that the user has opened, and beforeFilter is the row
	// that the cursor was on there when the filter began.
	opened       prune.Group
	beforeFilter int
	// cancelListing stops the making of a listing that is no longer wanted.
	cancelListing func()
}

// analysis holds the facts about a review that are slow to compute, and that no toggle changes.
type analysis struct {
	audit    model.Report
	warnings []string
	unread   []model.KindStatus
}

func (r *reviewer) analyse(review *prune.Review) analysis {
	audit := review.Audit()
	warnings := review.Warnings()
	for i, warning := range warnings {
		warnings[i] = r.adapt(warning)
	}
	return analysis{audit, warnings, review.Snapshot().Unread()}
}

// Start loads the review, and makes its list the home of the app.
func Start(a *screen.App, config Config) { newReviewer(a, config) }

func newReviewer(a *screen.App, config Config) *reviewer {
	r := &reviewer{app: a, config: config, cancelListing: func() {}}
	r.list = &screen.List{App: a, Source: r}
	a.Header = r.header
	a.UseMouse(config.Mouse)
	r.addTabs()
	if config.Cached == nil || a.FirstTab() != screen.ImagesTab {
		a.Load(r.loadFirst)
	} else {
		a.Load(r.loadCached)
	}
	return r
}

func (r *reviewer) loadFirst(ctx context.Context, progress func(model.KindStatus)) (screen.Update, error) {
	review, err := r.config.Load(ctx, progress)
	if err != nil {
		return nil, err
	}
	adopt := r.prepare(ctx, review, listOptions{})
	return func() {
		adopt()
		r.app.SetHome(r.list)
		r.checkRegistry()
	}, nil
}

// prepare does the slow work for a review that was just read. Its result lists
// the review, with the cursor on the row that it was on.
func (r *reviewer) prepare(ctx context.Context, review *prune.Review, options listOptions) screen.Update {
	analysed, listed := r.analyse(review), newListing(ctx, review, options)
	return func() {
		wanted := r.cursorIn(review)
		r.setReview(review)
		r.analysis, r.edits, r.opened, r.beforeFilter = analysed, nil, options.group, screen.NoRow
		r.display(listed, wanted)
	}
}

// setReview switches to a review that was decided again. A group that the user
// kept may now overrule the policy, which is a change to save.
func (r *reviewer) setReview(next *prune.Review) {
	if r.review != nil && next.Group(prune.Cluster).Changed > r.review.Group(prune.Cluster).Changed {
		r.app.Unsaved = true
	}
	r.review, r.slow = next, &slowFacts{}
	r.version++
}

func (r *reviewer) RowActions() []keys.Action {
	toggle := "keep/delete"
	if !r.listed.entries {
		toggle = "keep all"
	}
	actions := []keys.Action{
		keys.Toggle.Does(toggle, r.list.OnRow(r.toggle)), keys.Undo.Does("", r.undo),
		keys.Pin.Does("", r.list.OnRow(r.pin)), keys.Copy.Does("", r.list.OnRow(r.copyRow)),
	}
	if r.listed.entries {
		actions = append(actions, content.Layers.Does("", r.list.OnRow(r.showLayers)))
	}
	if r.config.YAML != nil {
		actions = append(actions, keys.YAML.Does("", r.list.OnRow(r.showYAML)))
	}
	return actions
}

func (r *reviewer) ListActions() []keys.Action {
	return append([]keys.Action{
		keys.Delete.Does("delete…", r.confirmDelete),
		keys.Kept.Does("kept bytes", r.showKept),
		keys.MarkAll.Does("", r.markAll),
		keys.KeepAll.Does("", r.keepAll),
		keys.Reset.Does("", r.reset),
		keys.More.Does("revisions", func() { r.keepRevisions(+1) }),
		keys.Fewer.Does("", func() { r.keepRevisions(-1) }),
		keys.Write.Does("write", r.writePlan),
		keys.Reload.Does("reload", r.reload),
		keys.Audit.Does("", func() { r.app.ShowTab(screen.AuditTab) }),
		keys.Kinds.Does("kinds", r.showKinds),
		keys.Warnings.Does("", func() { r.app.ShowWarnings(r.analysis.warnings) }),
	}, slices.Concat(r.freeMore.ListActions(r.guessRule), r.app.ContextActions(r.config.Contexts))...)
}
