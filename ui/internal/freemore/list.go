package freemore

import (
	"path/filepath"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// rows counts the ways, and the advice that follows them.
func (t *Tab) rows() int { return len(t.ways) + len(t.advice) }

// Caption implements screen.View.
func (t *Tab) Caption() (title, note string, footer []layout.Line) {
	switch {
	case t.proposed:
		note = "proposed, not in the plan yet"
	case len(t.tried) > 0:
		note = text.Count(len(t.tried), "rule") + " in the plan, not saved"
	}
	return "Ways to free more, least risky first", note, make([]layout.Line, 2)
}

// Draw implements screen.View.
func (t *Tab) Draw(width, height int) (body []layout.Line, position string) {
	s := layout.Block{Width: width}
	if !t.listed {
		s.Paragraph(layout.Faint, "Looking for generated tags…")
		return s.Lines, ""
	}
	t.writeOutlook(&s)
	s.BlankLine()
	if t.rows() == 0 {
		s.Paragraph(layout.Plain, suggest.NothingFound)
		return s.Lines[:min(len(s.Lines), height)], ""
	}
	s.Lines = s.Lines[:min(len(s.Lines), height-3)]
	columns := []layout.Column{{Width: 3}, layout.RightColumn("FREES", layout.SizeWidth), layout.RightColumn("TAGS", 6), {Title: "RULE"}}
	table, position := t.table.Draw(width, height-len(s.Lines), columns, t.rows(), t.row)
	return append(s.Lines, table...), position
}

func (t *Tab) writeOutlook(s *layout.Block) {
	outlook, tone := t.outlook(), layout.Strong
	if outlook.Short() > 0 {
		tone = layout.Caution
	} else if outlook.Goal > 0 {
		tone = layout.Good
	}
	s.Paragraph(tone, outlook.Sentence())
	switch ticked := len(picked(t.ways)) > 0; {
	case t.nearest && outlook.Short() > 0:
		s.Paragraph(layout.Plain, "No safe rule frees more. Read the advice, and look in Storage for blobs that no image records.")
	case ticked:
		s.Paragraph(layout.Plain, "Press ctrl-s to save what is ticked to "+filepath.Base(t.savePath())+", then x to review the deletion.")
	case outlook.Goal > 0 && outlook.Short() == 0:
		s.Paragraph(layout.Plain, "Press x to review the deletion, or space to try another rule.")
	default:
		s.Paragraph(layout.Plain, "Press space to try a rule, or = to have the mildest ones ticked for a goal.")
	}
}

func (t *Tab) row(i int) layout.Line {
	if i >= len(t.ways) {
		advice := t.advice[i-len(t.ways)]
		return layout.Line{{}, layout.Faint.Of(text.Size(advice.Bytes)), layout.Faint.Of("advice"), layout.Faint.Of(advice.Summary)}
	}
	way := t.ways[i]
	box, bytes := layout.Plain.Of("[ ]"), layout.Plain.Of(text.Size(way.Bytes))
	if way.Picked {
		box, bytes.Tone = layout.Strong.Of("[x]"), layout.Danger
	}
	return layout.Line{box, bytes, layout.Plain.Of(text.Number(way.Tags)), layout.Plain.Of(way.String())}
}
