package ui

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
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

func (r *imageReview) showAudit() {
	f := newFindingList(r.app, "audit", []model.FindingVerdict{model.AtRisk, model.Broken})
	f.nothing = "Nothing that is needed is at risk, and no reference is broken."
	f.brief = func(finding model.Finding) string {
		if len(finding.Reasons) > 0 && len(finding.Reasons[0].UsedBy) > 0 {
			return text.Users(finding.Reasons[0].UsedBy)
		}
		return text.Finding(finding)
	}
	f.banner = func(s *sheet) { writePruner(s, r.review.Snapshot()) }
	f.setReport(r.audit)
	r.app.push(f.list)
}

func writePruner(s *sheet, snapshot *model.Snapshot) {
	pruner := snapshot.Pruner
	if pruner == nil {
		s.say(plain, "No scheduled pruner was found.")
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
	s.say(plain, "Scheduled pruner: "+strings.Join(facts, "; ")+".")
	for _, problem := range pruner.Problems {
		s.flag(caution, problem)
	}
}
