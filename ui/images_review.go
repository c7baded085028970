package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	return survey{review.Audit(), review.Warnings(), review.Snapshot().Unread()}
}

type registryCheck struct {
	done    bool
	address string
	err     error
}

func startImages(a *app, images Images) {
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
		r.review, r.survey, r.at, r.left = review, survey, c.group, noRow
		r.display(listed, wanted)
		r.app.views = []view{r.list}
		r.checkRegistry()
	}
}

func (r *imageReview) reload() { r.reloadThen(func() {}) }

func (r *imageReview) reloadThen(then func()) {
	if r.Reload == nil {
		r.app.warn("This review cannot be reloaded.")
		return
	}
	old, c, listsEntries := r.review.Clone(), r.choice(), r.listed.entries
	cursor, hasRow := r.current()
	r.app.load(func(ctx context.Context, progress func(model.KindStatus)) (update, error) {
		snapshot, err := r.Reload(ctx, old.Snapshot(), progress)
		if err != nil {
			return nil, err
		}
		review, wanted := old.WithSnapshot(snapshot), noRow
		group, found := sameGroup(old, review, c.group)
		if c.group = group; hasRow && cursor != sharedRow && (found || c.filter != "") {
			wanted = sameRow(old, review, cursor, listsEntries)
		}
		adopt := r.adopt(ctx, review, c, wanted)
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
		return noRow
	}
	was := old.Row(prune.Entry(id))
	g, found := sameGroup(old, next, was.Group)
	for e, end := next.Group(g).First, next.Group(g).End; found && e < end; e++ {
		if row := next.Row(e); row.Tag == was.Tag && row.Digest == was.Digest {
			return int(e)
		}
	}
	return noRow
}

func (r *imageReview) checkRegistry() {
	if r.CheckRegistry == nil {
		return
	}
	check, snapshot := &registryCheck{}, r.review.Snapshot()
	r.registry = check
	r.app.background(func() update {
		address, err := r.CheckRegistry(r.app.ctx, snapshot)
		return func() { *check = registryCheck{true, address, err} }
	})
}

func (c *registryCheck) status() span {
	switch {
	case c == nil:
		return span{}
	case !c.done:
		return faint.of("checking the registry…")
	case c.err != nil:
		return danger.of("registry failed")
	}
	return faint.of("registry ok")
}

func (r *imageReview) heading() heading {
	h := heading{title: "Images"}
	if r.review == nil {
		return h
	}
	summary := r.review.Summary()
	h.scope, h.status, h.changed = describePolicy(r.review.Policy()), r.registry.status(), r.review.Group(prune.Cluster).Changed
	whole, of := summary.StoredBytes, text.Size(summary.StoredBytes)
	h.tally = line{plain.of(text.Number(summary.DeleteRevisions) + " of " + text.Count(summary.Revisions, "revision"))}
	if r.Goal > 0 {
		whole, of = r.Goal, "a "+text.Size(r.Goal)+" goal"
		if h.tally = (line{good.of("goal reached")}); summary.FreedBytes < r.Goal {
			h.tally = line{caution.of(text.Size(r.Goal-summary.FreedBytes) + " to go")}
		}
	}
	h.gauge = line{plain.of("Frees "), strong.of(text.Size(summary.FreedBytes)), plain.of(" of " + of)}
	if room := min(20, r.app.width-h.gauge.width()-h.tally.width()-6); room >= 5 {
		h.gauge = append(h.gauge, gap(gutter), accent.of(bar(room, summary.FreedBytes, whole)))
	}
	return h
}

func describePolicy(p model.Policy) string {
	parts := []string{fmt.Sprintf("keep %d per tag", p.KeepTagRevisions)}
	if p.OverSizeLimit {
		parts[0] = "only images over the size limit go"
	} else if p.KeepYoungerThan > 0 {
		parts[0] += ", and anything under " + p.KeepYoungerThan.String()
	}
	for _, part := range []struct {
		set  bool
		says string
	}{
		{len(p.Rules) > 0, text.Count(len(p.Rules), "tag rule")},
		{p.UntagOnly, "untag only"},
		{p.KeepBlobs, "no blobs"},
		{p.Namespace != "", "in " + p.Namespace},
		{len(p.Include)+len(p.Exclude) > 0, "some streams only"},
	} {
		if part.set {
			parts = append(parts, part.says)
		}
	}
	return strings.Join(parts, "; ")
}

func (r *imageReview) writeAlerts(s *sheet) { s.flow(r.alerts()...) }

func (r *imageReview) alerts() (alerts []line) {
	if len(r.unread) > 0 {
		alerts = append(alerts, alert(danger, text.Count(len(r.unread), "kind")+" unread: cannot delete", keyKinds))
	}
	if r.registry != nil && r.registry.err != nil && r.app.readOnly == "" {
		alerts = append(alerts, alert(danger, "registry failed: cannot delete", keyDelete))
	}
	if r.listed.group != prune.Cluster || r.listed.entries {
		return alerts
	}
	if counts := auditCounts(r.audit); counts != "" {
		alerts = append(alerts, alert(caution, counts, keyAudit))
	}
	if len(r.warnings) > 0 {
		alerts = append(alerts, alert(caution, text.Count(len(r.warnings), "warning"), keyWarnings))
	}
	return alerts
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
		{keyReset, "", r.reset},
		{keyMore, "revisions", func() { r.keepRevisions(+1) }},
		{keyFewer, "", func() { r.keepRevisions(-1) }},
		{keyWrite, "write", r.writePlan},
		{keyReload, "reload", r.reload},
		{keyAudit, "audit", r.showAudit},
		{keyKinds, "kinds", r.showKinds},
		{keyWarnings, "", func() { r.app.showWarnings(r.warnings) }},
	}
}
