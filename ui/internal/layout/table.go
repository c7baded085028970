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
}

func (w *Table) Move(by, rows int) { w.Cursor = max(0, min(w.Cursor+by, rows-1)) }

func (w *Table) Draw(width, height int, columns []Column, rows int, row func(i int) Line) (body []Line, position string) {
	w.Height = max(1, height-1)
	context := min(2, (w.Height-1)/2) // rows kept in sight beyond the cursor
	w.top = max(w.Cursor+context-w.Height+1, min(w.top, w.Cursor-context))
	w.top = max(0, min(w.top, rows-w.Height))

	titles := make(Line, len(columns))
	for i, c := range columns {
		titles[i] = Faint.Of(c.Title)
	}
	body = append(body, AlignRow(width, columns, titles))
	for i := w.top; i < min(rows, w.top+w.Height); i++ {
		l := AlignRow(width, columns, row(i))
		if i == w.Cursor {
			l = highlight(l)
		}
		body = append(body, l)
	}
	return body, text.Number(w.Cursor+1) + " of " + text.Number(rows)
}

// highlight marks the cursor's row. A bar stays as it is: reversed, its full part
// would look empty.
func highlight(row Line) Line {
	l := Line{Selected.Of(">")}
	for _, s := range append(row[1:], Gap(Margin)) {
		rest := s.Text
		if s.Tone == Accent {
			rest = strings.TrimLeft(s.Text, "█░")
			l = append(l, Accent.Of(strings.TrimSuffix(s.Text, rest)))
		}
		l = append(l, Selected.Of(rest))
	}
	return l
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
