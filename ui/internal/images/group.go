package images

import (
	"cmp"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// groupFacts says where the bytes of a namespace or a stream are.
type groupFacts struct {
	streams, families, reasons, ages []barRow
}

// barRow is a row of a chart: a whole, and the part of it that is deleted.
type barRow struct {
	label, figure  string
	whole, deleted int64
}

type ageBand struct {
	label string
	under time.Duration
}

const oneDay = 24 * time.Hour

var ageBands = []ageBand{
	{"under 1d", oneDay}, {"1d to 7d", 7 * oneDay}, {"7d to 30d", 30 * oneDay},
	{"30d to 90d", 90 * oneDay}, {"90d to 1y", 365 * oneDay}, {"over 1y", 1<<63 - 1},
}

func newGroupFacts(review *prune.Review, g prune.Group) (f groupFacts) {
	info := review.Group(g)
	for _, child := range info.Children {
		stream := review.Group(child)
		f.streams = append(f.streams, barRow{stream.Name, text.Size(stream.Stored), stream.Stored, stream.Freed})
	}
	slices.SortStableFunc(f.streams, func(a, b barRow) int { return cmp.Compare(b.whole, a.whole) })
	if !info.Untagged {
		for _, family := range suggest.Families(review, g) {
			if family.Bytes > 0 {
				f.families = append(f.families, barRow{family.Name + ", " + text.Count(family.Tags, "tag"), text.Size(family.Bytes), family.Bytes, 0})
			}
		}
	}
	if info.Freed > 0 {
		f.reasons = []barRow{{"deleted by the plan", text.Size(info.Freed), info.Freed, info.Freed}}
	}
	for _, kept := range review.KeptBytesIn(g) {
		if kept.Bytes > 0 {
			f.reasons = append(f.reasons, barRow{text.Label(kept.Rule), text.Size(kept.Bytes), kept.Bytes, 0})
		}
	}
	f.ages = countAges(review, info)
	return f
}

func countAges(review *prune.Review, g prune.GroupInfo) []barRow {
	rows := make([]barRow, len(ageBands))
	for e := g.First; e < g.End; e++ {
		row := review.Row(e)
		if row.Age == model.AgeUnknown {
			continue
		}
		age := review.Snapshot().Taken.Sub(row.Created)
		band := &rows[slices.IndexFunc(ageBands, func(b ageBand) bool { return age <= b.under })]
		band.whole++
		if row.Verdict == model.VerdictDelete {
			band.deleted++
		}
	}
	for i := range rows {
		rows[i].label, rows[i].figure = ageBands[i].label, text.Number(int(rows[i].whole))
	}
	return rows
}

func (r *reviewer) writeGroup(s *layout.Block, g prune.Group) {
	info := r.review.Group(g)
	s.Heading(describeGroup(info))
	if info.Untagged {
		s.Paragraph(layout.Plain, "No stream lists these images. They are grouped by where they were first pushed.")
	}
	facts, ready := r.groupFacts(g)
	if !ready {
		return
	}
	const most = 5
	writeChart(s, "Largest streams", facts.streams[:min(most, len(facts.streams))])
	writeChart(s, "Largest tag families", facts.families[:min(most, len(facts.families))])
	writeChart(s, "Bytes by reason", facts.reasons)
	writeChart(s, "Revisions by age", facts.ages)
	s.BlankLine()
	s.Paragraph(layout.Faint, "Layers that are also used outside "+info.Name+" count in a "+sharedName+" row.")
}

// groupDetail stands in for the pane on a narrow terminal.
func (r *reviewer) groupDetail(g prune.Group) []layout.Line {
	lead, info := layout.Gap(layout.Margin), r.review.Group(g)
	name := layout.Line{lead, layout.Strong.Of(info.Name)}
	if facts, ready := r.groupFacts(g); ready && len(facts.families) > 0 {
		name = append(name, layout.Plain.Of("  "+facts.families[0].figure+" in "+facts.families[0].label))
	}
	return []layout.Line{name, {lead, layout.Plain.Of(describeGroup(info))}}
}

func writeChart(s *layout.Block, title string, rows []barRow) {
	if len(rows) == 0 {
		return
	}
	s.Heading(title)
	width, largest := min(30, s.Width/4), slices.MaxFunc(rows, func(a, b barRow) int { return cmp.Compare(a.whole, b.whole) }).whole
	for _, row := range rows {
		s.Lines = append(s.Lines, layout.Line{
			layout.Gap(layout.Margin), layout.Plain.Of(row.figure).Fit(layout.SizeWidth, true), layout.Gap(layout.Gutter),
			storageBar(width, row.deleted, row.whole, largest).Fit(width, false), layout.Gap(layout.Gutter), layout.Plain.Of(row.label),
		})
	}
}

func describeGroup(g prune.GroupInfo) string {
	noun := "revision"
	if g.Untagged {
		noun = "untagged image"
	}
	if g.Deleted == 0 {
		return text.Size(g.Stored) + " in " + text.Count(int(g.End-g.First), noun) + ". The plan keeps it all."
	}
	return "Deletes " + text.Number(g.Deleted) + " of " + text.Count(int(g.End-g.First), noun) +
		", and frees " + text.Size(g.Freed) + " of " + text.Size(g.Stored) + "."
}
