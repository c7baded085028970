package layout

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
)

// Column is one column of a table. The last one takes the room that is left.
type Column struct {
	Title string
	Width int // 0 leaves the column out, unless it is the last
	Right bool
}

// SizeWidth is that of the longest size.
const SizeWidth = len("1023.9 GiB")

func RightColumn(title string, width int) Column { return Column{title, width, true} }

// Table is a cursor among rows, and the window around it. Only that
// window is ever drawn, so a key costs the same however long the table is.
type Table struct {
	Cursor, top, Height int
	// anchor is the row where a range began, while one is being selected.
	anchor    int
	selecting bool
}

func (t *Table) StartRange() { t.anchor, t.selecting = t.Cursor, true }
func (t *Table) EndRange()   { t.selecting = false }
func (t *Table) Anchor() int { return t.anchor }

// Range returns the first and the last row that are selected.
func (t *Table) Range() (first, last int, selecting bool) {
	if !t.selecting {
		return t.Cursor, t.Cursor, false
	}
	return min(t.anchor, t.Cursor), max(t.anchor, t.Cursor), true
}

// RowAt returns the row that the last Draw put on a line.
func (t *Table) RowAt(line, rows int) (row int, ok bool) {
	row = t.top + line - 1
	return row, 1 <= line && line <= t.Height && row < rows
}

func (t *Table) Move(by, rows int) { t.Cursor = max(0, min(t.Cursor+by, rows-1)) }

func (t *Table) Draw(width, height int, columns []Column, rows int, row func(i int) Line) (body []Line, position string) {
	t.Height = max(1, height-1)
	context := min(2, (t.Height-1)/2) // rows kept in sight beyond the cursor
	t.top = max(t.Cursor+context-t.Height+1, min(t.top, t.Cursor-context))
	t.top = max(0, min(t.top, rows-t.Height))

	titles := make(Line, len(columns))
	for i, c := range columns {
		if titles[i] = Faint.Of(c.Title); strings.HasPrefix(c.Title, "█") { // the legend of a Meter
			titles[i].Tone = Meter
		}
	}
	body = append(body, AlignRow(width, columns, titles))
	for i := t.top; i < min(rows, t.top+t.Height); i++ {
		l := AlignRow(width, columns, row(i))
		if first, last, _ := t.Range(); first <= i && i <= last {
			l = highlight(l, i == t.Cursor)
		}
		body = append(body, l)
	}
	return body, text.Number(t.Cursor+1) + " of " + text.Number(rows)
}

// highlight marks a selected row. What is red stays red. A bar stays as it is: reversed, its full part
// would look empty.
func highlight(row Line, isCursor bool) Line {
	l := Line{Selected.Of("+")}
	if isCursor {
		l[0].Text = ">"
	}
	for _, s := range append(row[1:], Gap(Margin)) {
		rest := s.Text
		if s.Tone == Accent || s.Tone == Meter {
			rest = strings.TrimLeft(s.Text, "█░")
			l = append(l, s.Tone.Of(strings.TrimSuffix(s.Text, rest)))
		}
		if s.Tone == Danger {
			l = append(l, Alarm.Of(rest))
		} else {
			l = append(l, Selected.Of(rest))
		}
	}
	return l
}

// LastWidth returns the room that the other columns leave to the last.
func LastWidth(width int, columns []Column) int {
	for _, c := range columns[:len(columns)-1] {
		if c.Width > 0 {
			width -= c.Width + Gutter
		}
	}
	return width - Gutter - Margin
}

func AlignRow(width int, columns []Column, row Line) Line {
	l, used := Line{Gap(1), Gap(1)}, 2
	for i, c := range columns {
		if i == len(columns)-1 {
			return append(l, row[i].Fit(max(0, width-used-Margin), false))
		}
		if c.Width > 0 {
			l, used = append(l, row[i].Fit(c.Width, c.Right), Gap(Gutter)), used+c.Width+Gutter
		}
	}
	return l
}
