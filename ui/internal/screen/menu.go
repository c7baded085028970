package screen

import (
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Menu is a view of a small table, whose rows are made beforehand.
type Menu struct {
	Table       layout.Table
	Title, Note string
	Columns     func(width int) []layout.Column
	Rows        []layout.Line
	Footer      func(row int) []layout.Line
	// Explain writes the pane for a row. It may be nil.
	Explain func(row int) (title string, write func(*layout.Block))
	Keys    []keys.Action
}

func (m *Menu) Caption() (title, note string, footer []layout.Line) {
	return m.Title, m.Note, m.Footer(m.Table.Cursor)
}

func (m *Menu) Draw(width, height int) (body []layout.Line, position string) {
	return m.Table.Draw(width, height, m.Columns(width), len(m.Rows), func(i int) layout.Line { return m.Rows[i] })
}

func (m *Menu) Actions() []keys.Action {
	return append(keys.Movement("", m.Table.Height, func(by int) { m.Table.Move(by, len(m.Rows)) }), m.Keys...)
}

func (m *Menu) Pane() (title string, write func(*layout.Block)) {
	if m.Explain == nil || len(m.Rows) == 0 {
		return "", nil
	}
	return m.Explain(m.Table.Cursor)
}
