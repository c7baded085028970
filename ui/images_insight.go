package ui

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// levers says how to free what a rule keeps.
var levers = map[model.Rule]string{
	model.RuleInUse:            "Remove old workloads, or lower their revisionHistoryLimit.",
	model.RulePinned:           "Take old pins out of their file.",
	model.RuleMentioned:        "Look at each, and mark those whose mention does not matter.",
	model.RuleKeepTagRevisions: "Press - in the list, or remove whole tags with --prune-tags.",
	model.RuleKeepYoungerThan:  "Lower --keep-younger-than.",
	model.RuleYoungStream:      "Lower --keep-younger-than.",
	model.RuleKeepTags:         "Lower --keep-tags.",
	model.RuleKeepYoungTags:    "Lower --keep-tags-younger-than.",
	model.RuleKeptByUser:       "Press U in the list to drop your changes.",
}

// showKept shows where more space could come from.
func (r *imageReview) showKept() {
	review := r.review
	r.app.await(func() update {
		kept := review.KeptBytes()
		return func() {
			if len(kept) == 0 {
				r.app.tell("Nothing is kept.")
			} else {
				r.app.push(r.keptMenu(kept))
			}
		}
	})
}

func (r *imageReview) keptMenu(kept []prune.Kept) *menu {
	const barWidth = 14
	m, total := &menu{title: "Kept bytes by reason"}, int64(0)
	for _, k := range kept {
		total += k.Bytes
	}
	for _, k := range kept {
		m.rows = append(m.rows, line{strong.of(text.Size(k.Bytes)), accent.of(bar(barWidth, k.Bytes, total)), plain.of(text.Number(k.Entries)), plain.of(text.Label(k.Rule))})
	}
	m.note = text.Size(total) + " stays"
	m.columns = func(int) []column {
		return []column{{"KEPT", sizeWidth, true}, {width: barWidth}, {"REVISIONS", 9, true}, {title: "REASON"}}
	}
	m.footer = func(row int) []line {
		return []line{
			{gap(margin), faint.of("A layer counts for the strongest reason that holds it.")},
			{gap(margin), plain.of(levers[kept[row].Rule])},
		}
	}
	m.keys = []action{{keyOpen, "list the revisions", func() {
		r.app.pop()
		r.show = int(onlyKept)
		r.setFilter(rulePrefix + string(kept[m.cursor].Rule))
	}}, r.app.back()}
	return m
}

func (r *imageReview) showKinds() {
	kinds := slices.Clone(r.review.Snapshot().Kinds)
	if len(kinds) == 0 {
		r.app.tell("This review has no record of the kinds that were read.")
		return
	}
	sortKinds(kinds)
	m := &menu{title: "Kinds", note: text.Number(len(r.unread)) + " unread"}
	for _, kind := range kinds {
		m.rows = append(m.rows, line{kindState(kind), plain.of(text.Number(kind.Objects)), plain.of(kindName(kind))})
	}
	m.columns = func(int) []column { return []column{{title: "STATE", width: 7}, {"OBJECTS", 9, true}, {title: "KIND"}} }
	m.footer = func(row int) []line {
		s := sheet{width: r.app.width}
		writeKind(&s, kinds[row], r.Skip != nil)
		return s.lines[:min(len(s.lines), r.app.height-minHeight/2-2)]
	}
	m.keys = []action{r.app.back()}
	if len(r.unread) > 0 && r.Skip != nil {
		m.keys = []action{{keySkip, "skip it", func() { r.skip(kinds[m.cursor]) }}, {keyReload, "try again", r.reload}, r.app.back()}
	}
	r.app.push(m)
}

func writeKind(s *sheet, kind model.KindStatus, canSkip bool) {
	switch kind.State {
	case model.KindFailed:
		s.say(danger, "Listing "+kindName(kind)+" "+kind.Problem+".")
		s.say(plain, "It may name any image, so nothing can be deleted. Grant what `prune-review rbac` prints, or use --scan=workloads or --skip-kind.")
		if canSkip {
			s.say(plain, "Press S to skip it now: an image that only it names may then be deleted.")
		}
	case model.KindSkipped:
		s.say(caution, "It was skipped, so an image that only it names may be deleted.")
	case model.KindAbsent:
		s.say(plain, "The cluster does not serve it, or the dump lacks it.")
	case model.KindRead, model.KindReading:
		s.say(plain, "It was read, and what it names is protected.")
	}
}

func (r *imageReview) skip(kind model.KindStatus) {
	if kind.State != model.KindFailed {
		r.app.tell("Only a kind that failed can be skipped here.")
		return
	}
	r.Skip(kind.Resource)
	r.reloadThen(func() {
		if len(r.unread) > 0 {
			r.showKinds()
		}
		if !slices.ContainsFunc(r.unread, func(k model.KindStatus) bool { return k.Resource == kind.Resource }) {
			r.app.warn("Skipped %s. Next time, pass --skip-kind=%[1]s.", kind.Resource)
		}
	})
}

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
		s.hang(line{caution.of(" ! ")}, caution, problem)
	}
}
