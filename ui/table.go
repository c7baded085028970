package ui

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
)

// column is one column of a table. The last one takes the room that is left.
type column struct {
	title string
	width int // 0 leaves the column out, unless it is the last
	right bool
}

// window is a cursor in a table, and the part of the table around it. Only that
// part is ever drawn, so a key costs the same however long the table is.
type window struct {
	cursor, top, height int
}

func (w *window) move(by, rows int) { w.cursor = max(0, min(w.cursor+by, rows-1)) }

func (w *window) draw(width, height int, columns []column, rows int, row func(i int) line) (body []line, position string) {
	w.height = max(1, height-1)
	context := min(2, (w.height-1)/2) // rows kept in sight beyond the cursor
	w.top = max(w.cursor+context-w.height+1, min(w.top, w.cursor-context))
	w.top = max(0, min(w.top, rows-w.height))

	titles := make(line, len(columns))
	for i, c := range columns {
		titles[i] = faint.of(c.title)
	}
	body = append(body, align(width, columns, titles))
	for i := w.top; i < min(rows, w.top+w.height); i++ {
		l := align(width, columns, row(i))
		if i == w.cursor {
			l = highlight(l)
		}
		body = append(body, l)
	}
	return body, text.Number(w.cursor+1) + " of " + text.Number(rows)
}

// highlight marks the cursor's row. A bar stays as it is: reversed, its full part
// would look empty.
func highlight(row line) line {
	l := line{selected.of(">")}
	for _, s := range append(row[1:], gap(margin)) {
		rest := s.text
		if s.tone == accent {
			rest = strings.TrimLeft(s.text, "█░")
			l = append(l, accent.of(strings.TrimSuffix(s.text, rest)))
		}
		l = append(l, selected.of(rest))
	}
	return l
}

func align(width int, columns []column, row line) line {
	l, used := line{gap(1), gap(1)}, 2
	for i, c := range columns {
		if i == len(columns)-1 {
			return append(l, row[i].fit(max(0, width-used-margin), false))
		}
		if c.width > 0 {
			l, used = append(l, row[i].fit(c.width, c.right), gap(gutter)), used+c.width+gutter
		}
	}
	return l
}

// menu is a view of a small table, whose rows are made beforehand.
type menu struct {
	window
	title, note string
	columns     func(width int) []column
	rows        []line
	footer      func(row int) []line
	keys        []action
}

func (m *menu) caption() (title, note string, footer []line) {
	return m.title, m.note, m.footer(m.cursor)
}

func (m *menu) draw(width, height int) (body []line, position string) {
	return m.window.draw(width, height, m.columns(width), len(m.rows), func(i int) line { return m.rows[i] })
}

func (m *menu) actions() []action {
	return append(movement("", m.height, func(by int) { m.move(by, len(m.rows)) }), m.keys...)
}
