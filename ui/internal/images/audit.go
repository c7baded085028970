package images

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/findings"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func auditAlerts(audit model.Report, snapshot *model.Snapshot) (alerts []string) {
	if n := audit.Summary[model.AtRisk]; n > 0 {
		needed := text.Number(n) + " images that are"
		if n == 1 {
			needed = "1 image that is"
		}
		alerts = append(alerts, "the ImagePruner will delete "+needed+" still needed, "+nextPrune(snapshot))
	}
	if n := audit.Summary[model.Broken] + audit.Summary[model.Invalid]; n > 0 {
		alerts = append(alerts, text.Count(n, "broken or invalid reference"))
	}
	if audit.Pruner != nil && len(audit.Pruner.Problems) > 0 {
		alerts = append(alerts, "the ImagePruner fails")
	}
	return alerts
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
	f.Link = func(finding model.Finding) func() {
		if e, ok := r.revisionOf(finding); ok {
			return func() { r.ShowRevision(e) }
		}
		return nil
	}
	f.Fix = r.writeFix
	f.SetReport(r.analysis.audit)
	return f.View
}

// revisionOf finds the row that a finding is about. A broken reference may have none.
func (r *reviewer) revisionOf(finding model.Finding) (_ prune.Entry, ok bool) {
	target, err := model.ParseTarget(finding.Subject)
	if err != nil || finding.Verdict == model.Invalid {
		return 0, false
	}
	entries := r.review.Find(target)
	for _, e := range entries {
		if r.review.AtRisk(e) {
			return e, true
		}
	}
	if len(entries) == 0 {
		return 0, false
	}
	return entries[0], true
}

func (r *reviewer) writeFix(s *layout.Block, finding model.Finding) {
	s.Heading("How to fix it")
	if finding.Verdict != model.AtRisk {
		s.Item(layout.Plain, "Push the image again, or point what references it at an image that exists.")
		if len(finding.Reasons) > 0 && len(finding.Reasons[0].UsedBy) > 0 && finding.Reasons[0].UsedBy[0].Source == "" {
			s.Command(r.AdaptCommand(inspectCommand(finding.Reasons[0].UsedBy[0])))
		}
		return
	}
	s.Item(layout.Plain, "Make the ImagePruner keep what is needed. Add the policy and the sources of this review:")
	s.Command(r.AdaptCommand("prune-review protect --confirm"))
}

func writePruner(s *layout.Block, snapshot *model.Snapshot) {
	pruner := snapshot.Pruner
	if pruner == nil {
		s.Paragraph(layout.Plain, "The cluster has no ImagePruner, or it was not read.")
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
	s.Paragraph(layout.Plain, "ImagePruner: "+strings.Join(facts, "; ")+".")
	for _, problem := range pruner.Problems {
		s.Alert(layout.Caution, problem)
	}
}
