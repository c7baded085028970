package images

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) header() screen.Header {
	h := screen.Header{Title: "Images"}
	if r.review == nil {
		return h
	}
	summary := r.review.Summary()
	h.Scope, h.Status, h.Changed = describePolicy(r.review.Policy()), r.registry.status(), r.review.Group(prune.Cluster).Changed
	h.Total = r.goalLine(summary.FreedBytes)
	h.Gauge = gauge(summary, r.Capacity(), r.app.Width-h.Total.Width()-4)
	return h
}

// gauge shows the registry before and after the plan, and gives up its details as room gets short.
func gauge(summary model.Summary, capacity int64, room int) layout.Line {
	stored, freed := summary.StoredBytes, summary.FreedBytes
	l := layout.Line{layout.Plain.Of(text.Size(stored) + " → "), layout.Strong.Of(text.Size(stored - freed))}
	if capacity > 0 {
		percent := func(bytes int64) string { return fmt.Sprintf("%.0f%%", 100*float64(bytes)/float64(capacity)) }
		l = layout.Line{layout.Plain.Of(percent(stored) + " → "), layout.Strong.Of(percent(stored - freed)), layout.Plain.Of(" of " + text.Size(capacity))}
	}
	deletes := layout.Line{layout.Gap(layout.Gutter), layout.Plain.Of("deletes "), deletedSize(freed)}
	revisions := layout.Plain.Of(", " + text.Number(summary.DeleteRevisions) + " of " + text.Count(summary.Revisions, "revision"))
	const shortestBar, longestBar = 8, 40
	if room -= l.Width() + deletes.Width() + layout.Gutter; room-revisions.Width() >= shortestBar {
		deletes, room = append(deletes, revisions), room-revisions.Width()
	}
	if room >= shortestBar {
		// Its width goes in steps, so that it does not twitch with each digit beside it.
		width := min(longestBar, room/shortestBar*shortestBar)
		used := layout.BarCells(width, stored, max(stored, capacity))
		l = append(l, layout.Gap(layout.Gutter), layout.Meter.Of(layout.Bar(used, freed, stored)), layout.Faint.Of(strings.Repeat("·", width-used)))
	}
	if room < -layout.Gutter {
		return l
	}
	return append(l, deletes...)
}

func deletedSize(bytes int64) layout.Span {
	if bytes == 0 {
		return layout.Faint.Of(text.Size(0))
	}
	return layout.Danger.Of(text.Size(bytes))
}

func (r *reviewer) goalLine(freed int64) layout.Line {
	goal := r.Goal()
	switch {
	case goal <= 0:
		return nil
	case freed >= goal:
		return layout.Line{layout.Good.Of("goal " + text.Size(goal) + ": reached")}
	}
	l := layout.Line{layout.Caution.Of("goal " + text.Size(goal) + ": " + text.Size(goal-freed) + " more")}
	if r.app.HasTab(screen.FreeMoreTab) && r.app.CurrentTab() != screen.FreeMoreTab {
		l = append(l, layout.Plain.Of(", press "), layout.Accent.Of("3"))
	}
	return l
}

func describePolicy(p model.Policy) string {
	parts := []string{fmt.Sprintf("keep %d per tag", p.KeepTagRevisions)}
	if p.OverSizeLimit {
		parts[0] = "only images over the size limit are deleted"
	} else if p.KeepYoungerThan > 0 {
		parts[0] += ", and anything newer than " + p.KeepYoungerThan.String()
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
