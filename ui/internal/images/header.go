package images

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (c *registryCheck) status() layout.Span {
	switch {
	case c == nil:
		return layout.Span{}
	case !c.done:
		return layout.Faint.Of("checking the registry…")
	case c.err != nil:
		return layout.Danger.Of("registry failed")
	}
	return layout.Faint.Of("registry ok")
}

func (r *reviewer) header() screen.Header {
	h := screen.Header{Title: "Images"}
	if r.review == nil {
		return h
	}
	summary := r.review.Summary()
	h.Scope, h.Status, h.Changed = describePolicy(r.review.Policy()), r.registry.status(), r.review.Group(prune.Cluster).Changed
	whole, of := summary.StoredBytes, text.Size(summary.StoredBytes)
	h.Total = layout.Line{layout.Plain.Of(text.Number(summary.DeleteRevisions) + " of " + text.Count(summary.Revisions, "revision"))}
	if r.config.Goal > 0 {
		whole, of = r.config.Goal, "a "+text.Size(r.config.Goal)+" goal"
		h.Total = layout.Line{layout.Good.Of("goal reached")}
		if summary.FreedBytes < r.config.Goal {
			h.Total = layout.Line{layout.Caution.Of(text.Size(r.config.Goal-summary.FreedBytes) + " to go")}
		}
	}
	h.Gauge = layout.Line{layout.Plain.Of("Frees "), layout.Strong.Of(text.Size(summary.FreedBytes)), layout.Plain.Of(" of " + of)}
	if room := min(20, r.app.Width-h.Gauge.Width()-h.Total.Width()-6); room >= 5 {
		h.Gauge = append(h.Gauge, layout.Gap(layout.Gutter), layout.Accent.Of(layout.Bar(room, summary.FreedBytes, whole)))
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

func (r *reviewer) WriteAlerts(s *layout.Block) {
	var alerts []layout.Line
	if len(r.analysis.unread) > 0 {
		alerts = append(alerts, screen.AlertLine(layout.Danger, text.Count(len(r.analysis.unread), "kind")+" unread: cannot delete", keys.Kinds))
	}
	if r.registry.failed() && r.app.ReadOnly == "" {
		alerts = append(alerts, screen.AlertLine(layout.Danger, "registry failed: cannot delete", keys.Delete))
	}
	atTop := r.listed.group == prune.Cluster && !r.listed.entries
	if counts := auditCounts(r.analysis.audit); atTop && counts != "" {
		alerts = append(alerts, screen.AlertLine(layout.Caution, counts, keys.Audit))
	}
	if atTop && len(r.analysis.warnings) > 0 {
		alerts = append(alerts, screen.AlertLine(layout.Caution, text.Count(len(r.analysis.warnings), "warning"), keys.Warnings))
	}
	s.Flow(alerts...)
}
