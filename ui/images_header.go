package ui

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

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
