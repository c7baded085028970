package images

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) WriteAlerts(s *layout.Block) {
	r.app.WriteCatchUpFailure(s)
	var alerts []layout.Line
	if len(r.analysis.unread) > 0 {
		alerts = append(alerts, screen.AlertLine(layout.Danger, text.Count(len(r.analysis.unread), "kind")+" unread: cannot delete", keys.Kinds))
	}
	if r.registry.failed() && r.app.ReadOnly == "" {
		alerts = append(alerts, screen.AlertLine(layout.Danger, "registry failed: cannot delete", keys.Delete))
	}
	if atTop := r.listed.group == prune.Cluster && !r.listed.entries; atTop {
		for _, alert := range auditAlerts(r.analysis.audit, r.review.Snapshot()) {
			alerts = append(alerts, screen.AlertLine(layout.Caution, alert, keys.Audit))
		}
		if n := len(r.analysis.warnings); n > 0 {
			alerts = append(alerts, screen.AlertLine(layout.Caution, text.Count(n, "warning"), keys.Warnings))
		}
	}
	s.Flow(alerts...)
	r.writeMatches(s)
}
