package ui

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/prune-review/prune-review/internal/text"
)

// tone is how a piece of text looks.
type tone uint8

const (
	plain tone = iota
	faint
	strong
	accent
	good
	danger
	caution
	selected
)

// style uses the terminal's own colours, so that its theme keeps them legible.
// Yellow and blue are left out: each vanishes on a common background.
func (t tone) style() lipgloss.Style {
	const red, green, magenta, cyan = lipgloss.Color("1"), lipgloss.Color("2"), lipgloss.Color("5"), lipgloss.Color("6")
	style := lipgloss.NewStyle()
	switch t {
	case plain:
	case faint:
		return style.Faint(true)
	case strong:
		return style.Bold(true)
	case accent:
		return style.Foreground(cyan)
	case good:
		return style.Foreground(green)
	case danger:
		return style.Foreground(red)
	case caution:
		return style.Foreground(magenta)
	case selected:
		return style.Reverse(true)
	}
	return style
}

// span is text in one tone.
type span struct {
	tone tone
	text string
}

// of is the only way that text reaches the screen, so none can carry an escape
// sequence there.
func (t tone) of(s string) span { return span{t, text.Safe(s)} }

func gap(width int) span { return span{text: strings.Repeat(" ", max(0, width))} }

func (s span) width() int { return lipgloss.Width(s.text) }

// fit cuts or pads the span to exactly that width.
func (s span) fit(width int, right bool) span {
	s.text = ansi.Truncate(s.text, width, "…")
	if padding := gap(width - s.width()).text; right {
		s.text = padding + s.text
	} else {
		s.text += padding
	}
	return s
}

// line is one row of the screen.
type line []span

func (l line) width() (width int) {
	for _, s := range l {
		width += s.width()
	}
	return width
}

// cut shortens the line to at most that width.
func (l line) cut(width int) line {
	if l.width() <= width {
		return l
	}
	for i, s := range l {
		if s.width() >= width {
			s.text = ansi.Truncate(s.text+"  ", max(0, width), "…")
			return append(l[:i:i], s)
		}
		width -= s.width()
	}
	return l
}

func (l line) render() string {
	var b strings.Builder
	for _, s := range l {
		if s.tone == plain || s.text == "" {
			b.WriteString(s.text)
		} else {
			b.WriteString(s.tone.style().Render(s.text))
		}
	}
	return b.String()
}

// spread puts left and right at the two ends of a line. Left gives way.
func spread(width int, left, right line) line {
	right = right.cut(width - 14)
	left = left.cut(width - right.width() - 4)
	l := append(line{gap(1)}, left...)
	return append(append(l, gap(width-2-left.width()-right.width())), right...)
}

// rule draws a line across the screen, with a title and a note in it. A title
// that is too long loses its start, which is the least specific part.
func rule(width int, title, note string) line {
	left, right := strong.of(title), plain.of(note)
	if note != "" {
		right.text = " " + ansi.Truncate(right.text, width/2, "…") + " "
	}
	if over := left.width() - (width - right.width() - 7); over > 0 {
		left.text = ansi.TruncateLeft(left.text, over+1, "…")
	}
	if title != "" {
		left.text = " " + left.text + " "
	}
	middle := strings.Repeat("─", max(0, width-4-left.width()-right.width()))
	return line{faint.of("──"), left, faint.of(middle), right, faint.of("──")}
}

// cells returns how many of width cells stand for part of whole. Given two cells
// or more, only nothing looks like nothing, and only all looks like all.
func cells(width int, part, whole int64) int {
	switch {
	case part <= 0:
		return 0
	case part >= whole, width == 1 && 2*part >= whole:
		return width
	}
	return min(width-1, max(1, int(float64(width)*float64(part)/float64(whole)+0.5)))
}

func bar(width int, part, whole int64) string {
	full := max(0, cells(width, part, whole))
	return strings.Repeat("█", full) + strings.Repeat("░", width-full)
}

// keepEnd shortens the span in its middle, since names differ most at their ends.
func (s span) keepEnd(width int) span {
	if over := s.width() - width; over > 0 {
		start := width / 4
		s.text = ansi.Truncate(s.text, start, "") + ansi.TruncateLeft(s.text, start+over+1, "…")
	}
	return s
}
