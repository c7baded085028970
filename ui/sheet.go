package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/prune-review/prune-review/internal/text"
)

const (
	margin = 1 // before a heading
	inset  = 3 // before what stands under a heading
	gutter = 2 // between columns
)

// sheet lays text out for a width. It wraps, and never cuts: a message's last
// words are often the way out.
type sheet struct {
	width int
	lines []line
}

// skip leaves an empty line, unless there is one already.
func (s *sheet) skip() {
	if n := len(s.lines); n == 0 || s.lines[n-1] != nil {
		s.lines = append(s.lines, nil)
	}
}

func (s *sheet) heading(title string) {
	s.skip()
	s.say(strong, title)
}

func (s *sheet) say(t tone, message string) { s.hang(line{gap(margin)}, t, message) }

func (s *sheet) item(t tone, message string) { s.hang(line{gap(inset)}, t, message) }

// flag writes a message that the user must not miss.
func (s *sheet) flag(t tone, message string) { s.hang(line{t.of(" ! ")}, t, message) }

// hang writes a message after a lead, and its further lines under its start.
func (s *sheet) hang(lead line, t tone, message string) {
	indent := lead.width()
	// A path or a reference is moved below the lead sooner than cut in two.
	const below = inset + gutter
	first, _, _ := strings.Cut(message, " ")
	if room := s.width - margin - (line{t.of(first)}).width(); indent > room && below <= room {
		s.lines = append(s.lines, lead)
		lead, indent = line{gap(below)}, below
	}
	for _, part := range wrap(message, s.width-indent-margin) {
		s.lines = append(s.lines, append(slices.Clip(lead), t.of(part)))
		lead = line{gap(indent)}
	}
}

// grid writes rows as columns. align has an 'l' or an 'r' for each column.
func (s *sheet) grid(align string, rows []line) {
	widths := gridWidths(rows, len(align), s.width-inset-margin-gutter*(len(align)-1))
	for _, row := range rows {
		wrapped, height := make([][]string, len(row)), 1
		for i, cell := range row {
			wrapped[i] = wrap(cell.text, widths[i])
			height = max(height, len(wrapped[i]))
		}
		for y := range height {
			l := line{gap(inset - gutter)}
			for i, cell := range row {
				if cell.text = ""; y < len(wrapped[i]) {
					cell.text = wrapped[i][y]
				}
				l = append(l, gap(gutter), cell.fit(widths[i], align[i] == 'r'))
			}
			s.lines = append(s.lines, l)
		}
	}
}

// gridWidths narrows the columns until they fit: first those that can wrap
// between words, and then the widest.
func gridWidths(rows []line, columns, room int) []int {
	widths, words := make([]int, columns), make([]int, columns)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = min(room, max(widths[i], cell.width()))
			for word := range strings.FieldsSeq(cell.text) {
				words[i] = max(words[i], lipgloss.Width(word))
			}
		}
	}
	for _, width := range widths {
		room -= width
	}
	const narrowest = 14 // below it, prose is hard to read
	for ; room < 0; room++ {
		pick := -1
		for i, width := range widths {
			if width > max(words[i], narrowest) && (pick < 0 || width > widths[pick]) {
				pick = i
			}
		}
		if pick < 0 {
			pick = slices.Index(widths, slices.Max(widths))
		}
		widths[pick]--
	}
	return widths
}

// wrap breaks at spaces only, so that flags and names stay whole, and inside a
// word only when it is longer than a line.
func wrap(message string, width int) (lines []string) {
	width = max(2, width)
	for paragraph := range strings.SplitSeq(text.SafeLines(message), "\n") {
		var current []string
		used := -1
		for word := range strings.SplitSeq(paragraph, " ") {
			size := lipgloss.Width(word)
			if used+1+size > width && current != nil {
				lines, current, used = append(lines, strings.Join(current, " ")), nil, -1
			}
			if size > width {
				parts := strings.Split(ansi.Hardwrap(word, width, true), "\n")
				lines, word = append(lines, parts[:len(parts)-1]...), parts[len(parts)-1]
				size = lipgloss.Width(word)
			}
			current, used = append(current, word), used+1+size
		}
		lines = append(lines, strings.Join(current, " "))
	}
	return lines
}

// flow sets pieces side by side, on as many lines as they need.
func (s *sheet) flow(pieces ...line) {
	for i, piece := range pieces {
		if i == 0 || s.lines[len(s.lines)-1].width()+piece.width() > s.width {
			s.lines = append(s.lines, line{gap(margin)})
		}
		s.lines[len(s.lines)-1] = append(s.lines[len(s.lines)-1], piece...)
	}
}
