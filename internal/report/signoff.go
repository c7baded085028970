package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

const readableTime = "2006-01-02 15:04 MST"

// writeSignOff writes the report that teams read before a plan is applied.
func writeSignOff(p page, plan model.Plan) {
	going := removals(plan)
	namespaces, total := addUp(going)
	p.begin("Registry clean-up plan")
	writeTotals(p, plan, total)
	writeWarnings(p, plan.Warnings)
	if len(namespaces) > 0 {
		writeOverview(p, plan, namespaces, total)
		writeHowToObject(p, plan)
	}
	writeRules(p, plan)
	var open *totals
	var example removal
	for r := range going {
		if t := namespaces[r.Stream.Namespace]; t != open {
			endNamespace(p, open, example)
			open, example = t, r
			beginNamespace(p, t, plan.Taken)
		}
		p.row(removalCells(r, plan.Taken, open.largest)...)
	}
	endNamespace(p, open, example)
	p.end()
}

func writeTotals(p page, plan model.Plan, total totals) {
	s := plan.Summary
	p.paragraph(fmt.Sprintf("For %s, as it was on %s. Ages count from then.",
		cmp.Or(plan.Cluster.Server, "a saved cluster"), plan.Taken.UTC().Format(readableTime)))
	if s.DeleteRevisions == 0 && s.DeleteImages == 0 {
		p.paragraph(totalsSentence(s))
		return
	}
	p.figures([]figure{
		{"Storage freed", text.Size(s.FreedBytes) + " of " + text.Size(s.StoredBytes)},
		{"Revisions removed", text.Number(s.DeleteRevisions) + " of " + text.Number(s.Revisions)},
		{"Whole tags removed", text.Number(total.tags)},
		{"Images deleted", text.Number(s.DeleteImages)},
	})
	p.paragraph("A revision is one push to a tag; #1 is the one that the tag names now. Once a revision is removed, it can no longer be pulled from its stream. " +
		"The run looks again before it deletes, spares whatever has come into use, and adds nothing to this plan.")
	if s.ImportedBytes > 0 {
		p.paragraph("Up to " + text.Size(s.ImportedBytes) + " more goes with imported images. It is not counted, since the registry may never have stored it.")
	}
}

func writeWarnings(p page, warnings []string) {
	if len(warnings) > 0 {
		p.section("warnings", "Warnings")
		p.list(warnings)
	}
}

func writeOverview(p page, plan model.Plan, namespaces namespaceTotals, total totals) {
	p.section("overview", "What goes, by namespace")
	sorted := namespaces.largestFirst()
	shared := plan.Summary.FreedBytes - total.frees
	largest := max(sorted[0].frees, shared)
	p.table([]column{
		{title: "Namespace"}, {title: "Revisions", numeric: true}, {title: "Whole tags", numeric: true},
		{title: "Untagged images", numeric: true}, {title: "Frees", numeric: true},
	}, 0)
	for _, t := range sorted {
		p.row(cell{text: t.title(), link: t.id()}, number(t.revisions), number(t.tags), number(t.untagged), sizeBar(t.frees, largest))
	}
	if shared > 0 {
		p.row(cell{text: "(layers that several of these images share)"}, cell{}, cell{}, cell{}, sizeBar(shared, largest))
	}
	p.endTable()
	p.paragraph(`"Size" is a whole image. "Frees" is the part that only this image holds; the rest is in layers that it shares, which go only with their last holder.`)
}

func writeHowToObject(p page, plan model.Plan) {
	p.section("object", "How to object")
	location := "the policy file"
	if path := plan.Inputs.Policy; path == "" || path == "cluster" {
		location = "the cluster's pins file"
	}
	p.paragraph("To keep something, send a pin to whoever runs this clean-up, for " + location + ". A pin that is added before the run holds, even after sign-off.")
	p.code([]string{
		"pins:",
		"  - ref: NAMESPACE/STREAM@sha256:DIGEST   # from the Image column",
		"    reason: why it must stay",
		"    until: " + plan.Taken.AddDate(0, 6, 0).Format(time.DateOnly) + "                     # optional: its last day",
		"  - ref: NAMESPACE/STREAM:v1.*            # the newest revision of each such tag",
		"    reason: why they must stay",
	})
}
