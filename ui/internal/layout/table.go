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

func RightColumn(title string, width int) Column { return Column{title, width, true} }

// Table is a cursor among rows, and the window around it. Only that
// window is ever drawn, so a key costs the same however long the table is.
type Table struct {
	Cursor, top, Height int
	// anchor is the row where a range began, while one is being selected.
	anchor    int
	selecting bool
}

func (w *Table) StartRange() { w.anchor, w.selecting = w.Cursor, true }
func (w *Table) EndRange()   { w.selecting = false }
func (w *Table) Anchor() int { return w.anchor }

// Range returns the first and the last row that are selected.
func (w *Table) Range() (first, last int, selecting bool) {
	if !w.selecting {
		return w.Cursor, w.Cursor, false
	}
	return min(w.anchor, w.Cursor), max(w.anchor, w.Cursor), true
}

// RowAt returns the row that the last Draw put on a line.
func (w *Table) RowAt(line, rows int) (row int, ok bool) {
	row = w.top + line - 1
	return row, 1 <= line && line <= w.Height && row < rows
}

func (w *Table) Move(by, rows int) { w.Cursor = max(0, min(w.Cursor+by, rows-1)) }

func (w *Table) Draw(width, height int, columns []Column, rows int, row func(i int) Line) (body []Line, position string) {
	w.Height = max(1, height-1)
	context := min(2, (w.Height-1)/2) // rows kept in sight beyond the cursor
	w.top = max(w.Cursor+context-w.Height+1, min(w.top, w.Cursor-context))
	w.top = max(0, min(w.top, rows-w.Height))

	titles := make(Line, len(columns))
	for i, c := range columns {
		if titles[i] = Faint.Of(c.Title); strings.HasPrefix(c.Title, "█") { // the legend of a Meter
			titles[i].Tone = Meter
		}
	}
	body = append(body, AlignRow(width, columns, titles))
	for i := w.top; i < min(rows, w.top+w.Height); i++ {
		l := AlignRow(width, columns, row(i))
		if first, last, _ := w.Range(); first <= i && i <= last {
			l = highlight(l, i == w.Cursor)
		}
		body = append(body, l)
	}
	return body, text.Number(w.Cursor+1) + " of " + text.Number(rows)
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
