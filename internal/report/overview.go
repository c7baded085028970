package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// writeOutcome writes what a manager reads first: before and after, and the goal.
func writeOutcome(p page, plan model.Plan, total totals) {
	s := plan.Summary
	level := func(bytes int64) string {
		if plan.Capacity == 0 {
			return text.Size(bytes)
		}
		return fmt.Sprintf("%s (%.0f%% of %s)", text.Size(bytes), 100*float64(bytes)/float64(plan.Capacity), text.Size(plan.Capacity))
	}
	figures := []figure{{"Before", level(s.StoredBytes)}, {"After", level(s.StoredBytes - s.FreedBytes)}, {"Freed", text.Size(s.FreedBytes)}}
	switch {
	case plan.Goal > s.FreedBytes:
		figures = append(figures, figure{"Goal: free " + text.Size(plan.Goal), text.Size(plan.Goal-s.FreedBytes) + " short"})
	case plan.Goal > 0:
		figures = append(figures, figure{"Goal: free " + text.Size(plan.Goal), "reached"})
	}
	p.figures(figures)
	sentence := totalsSentence(s)
	if total.tags > 0 {
		sentence += " " + text.Count(total.tags, "whole tag") + " will be gone."
	}
	if s.ImportedBytes > 0 {
		sentence += " Up to " + text.Size(s.ImportedBytes) + " more is in imported images. It is not counted, since the registry may never have stored it."
	}
	if len(plan.Warnings) > 0 {
		sentence += " The plan has " + text.Count(len(plan.Warnings), "warning") + ", below."
	}
	p.paragraph(sentence)
}

// writeNamespaces gives every team's bytes, largest first, with the figures of the screen.
func writeNamespaces(p page, summary model.Summary, all []model.PlanNamespace, going namespaceTotals) {
	if len(all) == 0 {
		return
	}
	slices.SortStableFunc(all, func(a, b model.PlanNamespace) int { return cmp.Compare(b.Own, a.Own) })
	shared := model.PlanNamespace{Own: summary.StoredBytes, Freed: summary.FreedBytes}
	for _, n := range all {
		shared.Own, shared.Freed = shared.Own-n.Own, shared.Freed-n.Freed
	}
	largest := max(all[0].Own, shared.Own)
	bytes := func(name, stored cell, n model.PlanNamespace, rest ...cell) {
		p.row(append([]cell{name, stored, sizeBar(n.Own, largest), sizeBar(n.Freed, largest), size(n.Own - n.Freed)}, rest...)...)
	}
	p.section("overview", "By namespace")
	p.table([]column{
		{title: "Namespace"}, {title: "Stored with shared", numeric: true}, {title: "Own", numeric: true}, {title: "Freed", numeric: true},
		{title: "Own after", numeric: true}, {title: "Pinned", numeric: true}, {title: "Removed", numeric: true},
	}, 0)
	for _, n := range all {
		name, removed := cell{text: n.Name}, 0
		if t := going[n.Name]; t != nil {
			name.link, removed = t.id(), t.revisions+t.untagged
		}
		bytes(name, size(n.Stored), n, size(n.Pinned), number(removed))
	}
	if shared.Own > 0 {
		bytes(cell{text: "(shared)"}, cell{}, shared, cell{}, cell{})
	}
	p.endTable()
	p.paragraph(`"Own" is the layers that no other namespace has, which is its size on the screen. "Stored with shared" adds those that several have, which are counted once, as (shared). ` +
		`"Pinned" is the layers of its pinned images. "Removed" counts revisions, or images that no tag lists.`)
}

func size(bytes int64) cell { return cell{text: text.Size(bytes)} }
