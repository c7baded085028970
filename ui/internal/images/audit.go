package images

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/findings"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func auditCounts(audit model.Report) string {
	var counts []string
	for _, verdict := range []model.FindingVerdict{model.AtRisk, model.Broken, model.Invalid} {
		if n := audit.Summary[verdict]; n > 0 {
			counts = append(counts, text.Number(n)+" "+string(verdict))
		}
	}
	if audit.Pruner != nil && len(audit.Pruner.Problems) > 0 {
		counts = append(counts, "the scheduled pruner fails")
	}
	if counts == nil {
		return ""
	}
	return "audit: " + strings.Join(counts, ", ")
}

func (r *reviewer) auditBadge() layout.Span {
	if n := r.analysis.audit.Summary[model.AtRisk] + r.analysis.audit.Summary[model.Broken]; n > 0 {
		return layout.Caution.Of(text.Number(n) + "!")
	}
	return layout.Span{}
}

func (r *reviewer) openAudit() screen.View {
	f := findings.NewList(r.app, "audit", []model.FindingVerdict{model.AtRisk, model.Broken})
	f.EmptyMessage = "Nothing that is needed is at risk, and no reference is broken."
	f.Brief = func(finding model.Finding) string {
		if len(finding.Reasons) > 0 && len(finding.Reasons[0].UsedBy) > 0 {
			return text.Users(finding.Reasons[0].UsedBy)
		}
		return text.Finding(finding)
	}
	f.Banner = func(s *layout.Block) { writePruner(s, r.review.Snapshot()) }
	f.SetReport(r.analysis.audit)
	return f.View
}

func writePruner(s *layout.Block, snapshot *model.Snapshot) {
	pruner := snapshot.Pruner
	if pruner == nil {
		s.Paragraph(layout.Plain, "No scheduled pruner was found.")
		return
	}
	facts := []string{describePolicy(model.Policy{KeepTagRevisions: pruner.KeepTagRevisions, KeepYoungerThan: pruner.KeepYoungerThan})}
	if pruner.Suspended {
		facts = append(facts, "suspended")
	} else if !pruner.NextRun.IsZero() {
		facts = append(facts, "next run in "+text.Age(pruner.NextRun.Sub(snapshot.Taken)))
	}
	if !pruner.LastSuccess.IsZero() {
		facts = append(facts, "last success "+text.Age(snapshot.Taken.Sub(pruner.LastSuccess))+" ago")
	}
	s.Paragraph(layout.Plain, "Scheduled pruner: "+strings.Join(facts, "; ")+".")
	for _, problem := range pruner.Problems {
		s.Alert(layout.Caution, problem)
	}
}
