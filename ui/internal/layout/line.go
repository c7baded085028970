// Package layout sets text for a terminal: spans in a tone, lines, blocks of
// wrapped text, and tables. It knows nothing of reviews or keys.
package layout

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/prune-review/prune-review/internal/text"
)

// Tone is how a piece of text looks.
type Tone uint8

const (
	Plain Tone = iota
	Faint
	Strong
	Accent
	Good
	Danger
	Caution
	Selected
	// Alarm is the loudest tone, for what cannot be undone.
	Alarm
	// Meter is for a Bar whose full part is deleted: that is red, and the rest is quiet.
	Meter
)

// styles use the terminal's own colours, so that its theme keeps them legible.
// Yellow and blue are left out: each vanishes on a common background.
var styles = [...]lipgloss.Style{
	Faint:    lipgloss.NewStyle().Faint(true),
	Strong:   lipgloss.NewStyle().Bold(true),
	Accent:   lipgloss.NewStyle().Foreground(lipgloss.ANSIColor(ansi.Cyan)),
	Good:     lipgloss.NewStyle().Foreground(lipgloss.ANSIColor(ansi.Green)),
	Danger:   lipgloss.NewStyle().Foreground(lipgloss.ANSIColor(ansi.Red)),
	Caution:  lipgloss.NewStyle().Foreground(lipgloss.ANSIColor(ansi.Magenta)),
	Selected: lipgloss.NewStyle().Reverse(true),
	Alarm:    lipgloss.NewStyle().Foreground(lipgloss.ANSIColor(ansi.Red)).Reverse(true).Bold(true),
}

// Span is text in one tone.
type Span struct {
	Tone Tone
	Text string
}

// Of makes a span of text without control characters. All text from outside must
// pass through it, so that no escape sequence reaches the screen.
func (t Tone) Of(s string) Span { return Span{t, text.Safe(s)} }

func Gap(width int) Span { return Span{Text: strings.Repeat(" ", max(0, width))} }

func (s Span) Width() int { return lipgloss.Width(s.Text) }

// Fit cuts or pads the span to exactly that width.
func (s Span) Fit(width int, right bool) Span {
	s.Text = ansi.Truncate(s.Text, width, "…")
	if padding := Gap(width - s.Width()).Text; right {
		s.Text = padding + s.Text
	} else {
		s.Text += padding
	}
	return s
}

// Line is one row of the screen.
type Line []Span

func (l Line) Width() (width int) {
	for _, s := range l {
		width += s.Width()
	}
	return width
}

// Cut shortens the line to at most that width.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	for i, s := range l {
		if s.Width() >= width {
			s.Text = ansi.Truncate(s.Text+"  ", max(0, width), "…")
			return append(l[:i:i], s)
		}
		width -= s.Width()
	}
	return l
}

func (l Line) Render() string {
	var b strings.Builder
	for _, s := range l {
		switch {
		case s.Tone == Plain || s.Text == "":
			b.WriteString(s.Text)
		case s.Tone == Meter:
			kept := strings.TrimLeft(s.Text, "█")
			b.WriteString(Line{{Danger, strings.TrimSuffix(s.Text, kept)}, {Plain, kept}}.Render())
		default:
			b.WriteString(styles[s.Tone].Render(s.Text))
		}
	}
	return b.String()
}

// Spread puts left and right at the two ends of a line. Left is cut first.
func Spread(width int, left, right Line) Line {
	right = right.Cut(width - 14)
	left = left.Cut(width - right.Width() - 4)
	l := append(Line{Gap(1)}, left...)
	return append(append(l, Gap(width-2-left.Width()-right.Width())), right...)
}

// BarCells returns how many of width cells stand for part of whole. Given two cells
// or more, the bar is empty only for zero, and full only for the whole.
func BarCells(width int, part, whole int64) int {
	switch {
	case part <= 0:
		return 0
	case part >= whole, width == 1 && 2*part >= whole:
		return width
	}
	return min(width-1, max(1, int(float64(width)*float64(part)/float64(whole)+0.5)))
}

func Bar(width int, part, whole int64) string {
	full := max(0, BarCells(width, part, whole))
	return strings.Repeat("█", full) + strings.Repeat("░", width-full)
}

// CutMiddle shortens the span in its middle, since names differ most at their ends.
func (s Span) CutMiddle(width int) Span {
	if over := s.Width() - width; over > 0 {
		start := width / 4
		s.Text = ansi.Truncate(s.Text, start, "") + ansi.TruncateLeft(s.Text, start+over+1, "…")
	}
	return s
}
