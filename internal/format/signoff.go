package format

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

const readableTime = "2006-01-02 15:04 MST"

// writeSignOff writes the report that teams read before a plan is applied.
func writeSignOff(p page, plan model.Plan) {
	going := removals(plan)
	namespaces, total := tallyUp(going)
	p.begin("Registry clean-up plan")
	writeTotals(p, plan, total)
	writeWarnings(p, plan.Warnings)
	if len(namespaces) > 0 {
		writeOverview(p, plan, namespaces, total)
		writeHowToObject(p, plan)
	}
	writeRules(p, plan)
	var open *tally
	var example removal
	for r := range going {
		if t := namespaces[r.Stream.Namespace]; t != open {
			endNamespace(p, open, example)
			open, example = t, r
			beginNamespace(p, t)
		}
		p.row(removalCells(r, plan.Taken, open.largest)...)
	}
	endNamespace(p, open, example)
	p.end()
}

func writeTotals(p page, plan model.Plan, total tally) {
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

func writeOverview(p page, plan model.Plan, namespaces tallies, total tally) {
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
	place := "the policy file"
	if path := plan.Inputs.Policy; path == "" || path == "cluster" {
		place = "the cluster's pins file"
	}
	p.paragraph("To keep something, send a pin to whoever runs this clean-up, for " + place + ". A pin that is added before the run holds, even after sign-off.")
	p.code([]string{
		"pins:",
		"  - ref: NAMESPACE/STREAM@sha256:DIGEST   # from the Image column",
		"    reason: why it must stay",
		"    until: " + plan.Taken.AddDate(0, 6, 0).Format(time.DateOnly) + "                     # optional: its last day",
		"  - ref: NAMESPACE/STREAM:v1.*            # the newest revision of each such tag",
		"    reason: why they must stay",
	})
}

func beginNamespace(p page, t *tally) {
	p.section(t.id(), t.title())
	var parts []string
	if t.revisions > 0 {
		parts = append(parts, text.Count(t.revisions, "revision"))
	}
	if t.untagged > 0 {
		parts = append(parts, text.Count(t.untagged, "untagged image"))
	}
	sentence := "The plan removes " + strings.Join(parts, " and ") + " here, which frees " + text.Size(t.frees) + " before shared layers."
	if t.tags > 0 {
		sentence += " " + text.Count(t.tags, "whole tag") + " will be gone."
	}
	if t.moved > 0 {
		sentence += " " + text.Count(t.moved, "tag") + " will name an older image."
	}
	p.paragraph(sentence)
	p.table([]column{
		{title: "Image"}, {title: "Tag"}, {title: "Age", numeric: true}, {title: "Size", numeric: true}, {title: "Frees", numeric: true}, {title: "Why"},
	}, t.revisions+t.untagged)
}

func endNamespace(p page, t *tally, example removal) {
	if t == nil {
		return
	}
	p.endTable()
	p.paragraph("To keep one of these, ask for a pin with its Image, like this:")
	ref, _ := marshal(example.pinRef()) // text always marshals
	p.code([]string{"  - ref: " + string(unquoteIfPlain(ref)), "    reason: why it must stay"})
}

func removalCells(r removal, now time.Time, largest int64) []cell {
	tag := cell{text: r.Tag + " #" + position(r.PlanRevision)}
	switch r.effect {
	case tagGoes:
		tag = cell{text: tag.text + ", whole tag", style: alarming}
	case tagMoves:
		tag = cell{text: tag.text + ", tag moves back", style: alarming}
	case noTag:
		tag.text = "(untagged)"
	case tagStays:
	}
	return []cell{
		{text: r.pinRef(), style: literal}, tag, {text: age(r.PlanRevision, now)},
		sizeBar(r.Size, largest), {text: text.Size(r.Frees)}, {text: text.Why(r.Reasons)},
	}
}

// pinRef returns the ref of a pin that keeps r.
func (r removal) pinRef() string {
	if r.Digest.IsZero() {
		return r.Stream.String() + ":" + r.Tag
	}
	algorithm, _, _ := strings.Cut(r.Digest.String(), ":")
	if r.Stream == (model.StreamName{}) {
		return algorithm + ":" + r.Digest.Short()
	}
	return r.Stream.String() + "@" + algorithm + ":" + r.Digest.Short()
}

func (t *tally) id() string    { return "namespace-" + t.namespace }
func (t *tally) title() string { return cmp.Or(t.namespace, "(no namespace)") }

func number(n int) cell { return cell{text: text.Number(n)} }

func sizeBar(size, largest int64) cell {
	return cell{text: text.Size(size), style: barred, bar: float64(max(size, 0)) / float64(max(largest, 1))}
}
