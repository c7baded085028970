package screen

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// List is the view that all reviews browse in.
type List struct {
	table  layout.Table
	App    *App
	Source Source
	Rows   []int
	Filter string
	// Show and Order count the presses of their keys.
	Show, Order int
	reversed    bool
	// alertLines is how many lines the last frame had above the table.
	alertLines int
}

// Current returns the row under the cursor.
func (l *List) Current() (id int, ok bool) {
	if len(l.Rows) == 0 {
		return 0, false
	}
	return l.Rows[l.table.Cursor], true
}

// FollowedRow returns the row that the cursor stays on when the rows are arranged
// again. At the top it stays at the top, where a sort puts what was asked for.
func (l *List) FollowedRow() int {
	if l.table.Cursor == 0 {
		return NoRow
	}
	return l.Rows[l.table.Cursor]
}

// OnRow returns a function that calls do with the row under the cursor, if there is one.
func (l *List) OnRow(do func(id int)) func() {
	return func() {
		if id, ok := l.Current(); ok {
			do(id)
		}
	}
}

// Replace shows other rows, with the cursor on the wanted one, or the first.
func (l *List) Replace(rows []int, wanted int) {
	if l.reversed {
		rows = reverse(rows)
	}
	l.Rows, l.table.Cursor = rows, max(0, slices.Index(rows, wanted))
	l.table.EndRange()
}

// reverse returns a copy in the other order. A last row with a negative number
// sums up the rest, and stays last.
func reverse(rows []int) []int {
	rows = slices.Clone(rows)
	end := len(rows)
	if end > 0 && rows[end-1] < 0 {
		end--
	}
	slices.Reverse(rows[:end])
	return rows
}

func (l *List) reverseOrder() {
	wanted, rows := l.FollowedRow(), l.Rows
	if l.reversed = !l.reversed; !l.reversed {
		rows = reverse(rows)
	}
	l.Replace(rows, wanted)
}

func (l *List) Caption() (title, note string, footer []layout.Line) {
	title, note = l.Source.Title()
	if l.reversed {
		note = strings.TrimPrefix(note+", reversed", ", ")
	}
	if l.App.HasPane() {
		return title, note, nil
	}
	if id, ok := l.Current(); ok {
		return title, note, l.Source.Detail(id, l.App.Width)
	}
	return title, note, make([]layout.Line, 2)
}

func (l *List) Draw(width, height int) (body []layout.Line, position string) {
	s := layout.Block{Width: width}
	l.Source.WriteAlerts(&s)
	s.Lines = s.Lines[:min(len(s.Lines), height/2)]
	l.alertLines = len(s.Lines)
	if len(l.Rows) == 0 {
		s.BlankLine()
		if l.Filter != "" {
			s.Paragraph(layout.Plain, l.whyNoMatch())
		} else {
			s.Paragraph(layout.Plain, l.Source.Empty())
		}
		return s.Lines[:min(len(s.Lines), height)], ""
	}
	columns := l.Source.Columns(width)
	table, position := l.table.Draw(width, height-len(s.Lines), columns, len(l.Rows),
		func(i int) layout.Line { return l.Source.Row(l.Rows[i], columns) })
	return append(s.Lines, table...), position
}

func (l *List) Actions() []keys.Action {
	open, back := "why", "back"
	if id, ok := l.Current(); ok && l.Source.Opens(id) {
		open = "open"
	}
	if l.Filter != "" {
		back = "clear"
	} else if !l.Source.Nested() && len(l.App.views) == 1 {
		back = ""
	}
	// There is room for about six hints, so the most useful come first.
	own := l.Source.ListActions()
	first := min(1, len(own))
	if back == "" {
		first = min(2, len(own))
	}
	movement := keys.Movement("", l.table.Height, func(by int) { l.table.Move(by, len(l.Rows)) })
	selecting, startRange := l.rangeActions()
	if selecting != nil {
		return slices.Concat(movement, selecting, []keys.Action{l.App.Help()})
	}
	return slices.Concat(
		movement,
		[]keys.Action{keys.Open.Does(open, l.OnRow(l.openRow)), keys.Explain.Does("", l.OnRow(l.explainRow))},
		l.Source.RowActions(), own[:first],
		[]keys.Action{
			keys.Filter.Does("filter", l.askForFilter),
			keys.Back.Does(back, l.back),
		},
		startRange,
		[]keys.Action{
			keys.Reverse.Does("", l.reverseOrder),
			keys.Show.Does("show", func() { l.Show++; l.Source.Arrange() }),
			keys.Sort.Does("sort", func() { l.Order++; l.Source.Arrange() }),
		},
		own[first:], []keys.Action{l.App.Help()},
	)
}

func (l *List) openRow(id int) {
	if l.Source.Opens(id) {
		l.Source.Open(id)
	} else {
		l.explainRow(id)
	}
}

func (l *List) back() {
	switch {
	case l.Filter != "":
		l.SetFilter("")
	case l.Source.Nested():
		l.Source.Up()
	default:
		l.App.Pop()
	}
}

func (l *List) explainRow(int) { l.App.Push(&explanation{list: l}) }
