package screen

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/ui/internal/layout"
)

// places is where the last frame drew what can be clicked.
type places struct {
	bodyTop, bodyWidth int
	tabLine, tabStart  int
	// tabEnds holds the column after each tab, counted from tabStart.
	tabEnds []int
}

// tabular is a View that has a table, which begins some lines into its body.
type tabular interface {
	clickable() (table *layout.Table, rows, top int)
}

func (l *List) clickable() (*layout.Table, int, int) { return &l.table, len(l.Rows), l.alertLines }
func (m *Menu) clickable() (*layout.Table, int, int) { return &m.Table, len(m.Rows), 0 }

// UseMouse asks for the wheel and clicks. The terminal then no longer selects text.
func (a *App) UseMouse(wanted bool) {
	a.mouse = wanted
	if wanted {
		a.commands = append(a.commands, tea.EnableMouseCellMotion)
	}
}

// point handles the mouse. It only moves and opens, and never decides.
func (a *App) point(event tea.MouseMsg) {
	const wheelRows = 3
	if a.prompt != nil || a.busy > 0 || a.tooSmall() || event.Action != tea.MouseActionPress {
		return
	}
	if arrow, wheel := map[tea.MouseButton]tea.KeyType{tea.MouseButtonWheelUp: tea.KeyUp, tea.MouseButtonWheelDown: tea.KeyDown}[event.Button]; wheel {
		for range wheelRows {
			a.press(keystroke{KeyMsg: tea.KeyMsg{Type: arrow}})
		}
	} else if event.Button == tea.MouseButtonLeft {
		a.click(event.X, event.Y)
	}
}

func (a *App) click(x, y int) {
	if y == a.places.tabLine && x >= a.places.tabStart && a.tabActions() != nil {
		for i, end := range a.places.tabEnds {
			if x-a.places.tabStart < end {
				a.ShowTab(a.tabs[i].Number)
				return
			}
		}
	}
	view, ok := a.top().(tabular)
	if !ok || x >= a.places.bodyWidth {
		return
	}
	table, rows, top := view.clickable()
	row, ok := table.RowAt(y-a.places.bodyTop-top, rows)
	if _, isList := view.(*List); ok && isList && row == table.Cursor {
		a.press(keystroke{KeyMsg: tea.KeyMsg{Type: tea.KeyEnter}})
	} else if ok {
		table.Cursor, a.notice = row, notice{}
	}
}
