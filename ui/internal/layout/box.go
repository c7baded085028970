package layout

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// BoxEdges is the columns, and the lines, that a box's border takes.
const BoxEdges = 2

// Box is a border with a text at each corner.
type Box struct {
	Width, Height      int
	Title, Note        string
	Footnote, Position string
	// Open leaves out the sides, so that a command of several lines can be selected and pasted.
	Open bool
}

// Around draws the box, with as much of body as fits.
func (b Box) Around(body []Line) []Line {
	inner, side := b.Width-BoxEdges, Faint.Of("│")
	corners := [4]string{"╭", "╮", "╰", "╯"}
	if b.Open {
		side, corners = Gap(1), [4]string{"─", "─", "─", "─"}
	}
	lines := append(make([]Line, 0, b.Height), edge(inner, corners[0], corners[1], cutStart(Strong.Of(b.Title), inner-min(inner/2, len(b.Note))-5), Plain.Of(b.Note)))
	for i := range b.Height - BoxEdges {
		var l Line
		if i < len(body) {
			l = body[i].Cut(inner)
		}
		lines = append(lines, append(append(Line{side}, l...), Gap(inner-l.Width()), side))
	}
	return append(lines, edge(inner, corners[2], corners[3], Faint.Of(b.Footnote), Plain.Of(b.Position)))
}

// cutStart shortens a title at its start, which is the least specific part.
func cutStart(s Span, width int) Span {
	if over := s.Width() - width; over > 0 {
		s.Text = ansi.TruncateLeft(s.Text, over+1, "…")
	}
	return s
}

func edge(inner int, first, last string, left, right Span) Line {
	if right.Text != "" {
		right.Text = " " + ansi.Truncate(right.Text, inner/2, "…") + " "
	}
	if left.Text != "" {
		left.Text = " " + ansi.Truncate(left.Text, inner-right.Width()-3, "…") + " "
	}
	middle := strings.Repeat("─", max(0, inner-left.Width()-right.Width()))
	return Line{Faint.Of(first), left, Faint.Of(middle), right, Faint.Of(last)}
}
