package layout

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/prune-review/prune-review/internal/text"
)

const (
	Margin = 1 // before a heading
	Inset  = 3 // before what stands under a heading
	Gutter = 2 // between columns
)

// Block lays text out for a width. It wraps, and never cuts: a message's last
// words are often the way out.
type Block struct {
	Width int
	Lines []Line
}

// BlankLine leaves an empty line, unless there is one already.
func (s *Block) BlankLine() {
	if n := len(s.Lines); n == 0 || s.Lines[n-1] != nil {
		s.Lines = append(s.Lines, nil)
	}
}

func (s *Block) Heading(title string) {
	s.BlankLine()
	s.Paragraph(Strong, title)
}

func (s *Block) Paragraph(t Tone, message string) { s.Hanging(Line{Gap(Margin)}, t, message) }

func (s *Block) Item(t Tone, message string) { s.Hanging(Line{Gap(Inset)}, t, message) }

// Alert writes a message that the user must not miss.
func (s *Block) Alert(t Tone, message string) { s.Hanging(Line{t.Of(" ! ")}, t, message) }

// Labelled writes a message after a short label.
func (s *Block) Labelled(label Span, t Tone, message string) {
	s.Hanging(Line{Gap(Margin), label, Gap(Gutter)}, t, message)
}

// Hanging writes a message after a lead, and its further lines under its start.
func (s *Block) Hanging(lead Line, t Tone, message string) {
	indent := lead.Width()
	// A path or a reference moves below the lead if it would otherwise be split.
	const below = Inset + Gutter
	first, _, _ := strings.Cut(message, " ")
	if room := s.Width - Margin - (Line{t.Of(first)}).Width(); indent > room && below <= room {
		s.Lines = append(s.Lines, lead)
		lead, indent = Line{Gap(below)}, below
	}
	for _, part := range wrap(message, s.Width-indent-Margin) {
		s.Lines = append(s.Lines, append(slices.Clip(lead), t.Of(part)))
		lead = Line{Gap(indent)}
	}
}

// Grid writes rows as columns. align has an 'l' or an 'r' for each column.
func (s *Block) Grid(align string, rows []Line) {
	widths := gridWidths(rows, len(align), s.Width-Inset-Margin-Gutter*(len(align)-1))
	for _, row := range rows {
		wrapped, height := make([][]string, len(row)), 1
		for i, cell := range row {
			wrapped[i] = wrap(cell.Text, widths[i])
			height = max(height, len(wrapped[i]))
		}
		for y := range height {
			l := Line{Gap(Inset - Gutter)}
			for i, cell := range row {
				cell.Text = ""
				if y < len(wrapped[i]) {
					cell.Text = wrapped[i][y]
				}
				l = append(l, Gap(Gutter), cell.Fit(widths[i], align[i] == 'r'))
			}
			s.Lines = append(s.Lines, l)
		}
	}
}

// Section writes a grid under a heading, unless it has no rows.
func (s *Block) Section(title, align string, rows []Line) {
	if len(rows) > 0 {
		s.Heading(title)
		s.Grid(align, rows)
	}
}

// gridWidths narrows the columns until they fit: first those that can wrap
// between words, and then the widest.
func gridWidths(rows []Line, columns, room int) []int {
	widths, words := make([]int, columns), make([]int, columns)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = min(room, max(widths[i], cell.Width()))
			for word := range strings.FieldsSeq(cell.Text) {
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

// Flow sets pieces side by side, on as many lines as they need.
func (s *Block) Flow(pieces ...Line) {
	for i, piece := range pieces {
		if i == 0 || s.Lines[len(s.Lines)-1].Width()+piece.Width() > s.Width {
			s.Lines = append(s.Lines, Line{Gap(Margin)})
		}
		s.Lines[len(s.Lines)-1] = append(s.Lines[len(s.Lines)-1], piece...)
	}
}

// shellWords matches each word of a command, with the spaces inside its quotes.
var shellWords = regexp.MustCompile(`(?:'[^']*'|\\.|[^ '])+`)

// Command writes a command that can be pasted even if it takes several lines.
func (s *Block) Command(command string) {
	const continued = ` \`
	row := ""
	for _, word := range shellWords.FindAllString(command, -1) {
		if row != "" && (Line{Plain.Of(row + " " + word + continued)}).Width() > s.Width-Inset-Margin {
			s.Item(Accent, row+continued)
			row = ""
		}
		row = strings.TrimPrefix(row+" "+word, " ")
	}
	s.Item(Accent, row)
}

// Verbatim writes a line with its spaces as they are, and breaks it at the edge.
func (s *Block) Verbatim(line string) {
	for part := range strings.SplitSeq(ansi.Hardwrap(Plain.Of(line).Text, max(2, s.Width-2*Margin), true), "\n") {
		s.Lines = append(s.Lines, Line{Gap(Margin), Plain.Of(part)})
	}
}
