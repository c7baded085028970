package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// writeSignOff writes the report that teams read before a plan is applied.
func writeSignOff(p page, plan model.Plan, objections Objections) {
	going, all := removals(plan), slices.Collect(plan.Namespaces)
	namespaces, total := addUp(going, all)
	p.begin("Registry clean-up plan")
	p.paragraph(fmt.Sprintf("For %s, as it was on %s. Ages count from then.",
		cmp.Or(plan.Cluster.Server, "a saved cluster"), text.Time(plan.Taken)))
	writeOutcome(p, plan, total)
	if sentence := objections.sentence(); sentence != "" && len(namespaces) > 0 {
		p.subheading(sentence)
	}
	writeNamespaces(p, plan.Summary, all, namespaces)
	writeWarnings(p, plan.Warnings)
	if len(namespaces) > 0 {
		writeHowToObject(p, plan, objections)
		writeHowToRead(p)
	}
	writeRules(p, plan)
	var open *totals
	var example removal
	for r := range going {
		if t := namespaces[r.section]; t != open {
			endNamespace(p, open, example)
			open, example = t, r
			beginNamespace(p, t, plan.Taken)
		}
		p.row(removalCells(r, plan.Taken, open.largest)...)
	}
	endNamespace(p, open, example)
	p.end()
}

func writeWarnings(p page, warnings []string) {
	if len(warnings) > 0 {
		p.section("warnings", "Warnings")
		p.list(warnings)
	}
}

func writeHowToRead(p page) {
	p.section("reading", "How to read the lists")
	p.paragraph("A revision is one push to a tag; #1 is the one that the tag names now. Once a revision is removed, it can no longer be pulled from its stream. " +
		"The run looks again before it deletes, spares whatever has come into use, and adds nothing to this plan.")
	p.paragraph(`"Size" is a whole image. A row's "Frees" is the part that only this image holds. Layers that several rows share count for their stream or namespace, so the rows add up to less.`)
}
