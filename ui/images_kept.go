package ui

import (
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
