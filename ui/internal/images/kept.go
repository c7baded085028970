package images

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// howToFree says how to free what a rule keeps.
var howToFree = map[model.Rule]string{
	model.RuleInUse:            "Remove old workloads, or lower their revisionHistoryLimit.",
	model.RulePinned:           "Take old pins out of their file.",
	model.RuleMentioned:        "Look at each, and mark those whose reference does not matter.",
	model.RuleKeepTagRevisions: "Press - in the list, or remove whole tags with --prune-tags.",
	model.RuleKeepYoungerThan:  "Lower --keep-younger-than.",
	model.RuleYoungStream:      "Lower --keep-younger-than.",
	model.RuleKeepTags:         "Lower --keep-tags.",
	model.RuleKeepYoungTags:    "Lower --keep-tags-younger-than.",
	model.RuleKeptByUser:       "Press U in the list to drop your changes.",
}

// showKept shows where more space could come from.
func (r *reviewer) showKept() {
	review := r.review
	r.app.Await(func() screen.Update {
		kept := review.KeptBytes()
		return func() {
			if len(kept) == 0 {
				r.app.Tell("Nothing is kept.")
			} else {
				r.app.Push(r.keptMenu(kept))
			}
		}
	})
}

func (r *reviewer) keptMenu(kept []prune.Kept) *screen.Menu {
	const barWidth = 14
	m, total := &screen.Menu{Title: "Kept bytes by reason"}, int64(0)
	for _, k := range kept {
		total += k.Bytes
	}
	for _, k := range kept {
		m.Rows = append(m.Rows, layout.Line{
			layout.Strong.Of(text.Size(k.Bytes)), layout.Accent.Of(layout.Bar(barWidth, k.Bytes, total)),
			layout.Plain.Of(text.Number(k.Entries)), layout.Plain.Of(text.Label(k.Rule)),
		})
	}
	m.Note = text.Size(total) + " is kept"
	m.Columns = func(int) []layout.Column {
		return []layout.Column{layout.RightColumn("KEPT", layout.SizeWidth), {Width: barWidth}, layout.RightColumn("REVISIONS", 9), {Title: "REASON"}}
	}
	m.Footer = func(row int) []layout.Line {
		return []layout.Line{
			{layout.Gap(layout.Margin), layout.Faint.Of("A layer counts for the strongest reason that holds it.")},
			{layout.Gap(layout.Margin), layout.Plain.Of(howToFree[kept[row].Rule])},
		}
	}
	m.Keys = []keys.Action{keys.Open.Does("list the revisions", func() {
		r.ShowFilter(rulePrefix + string(kept[m.Table.Cursor].Rule) + " !" + onlyMarked)
	}), r.app.Back()}
	return m
}
