package ui

import (
	"slices"
	"strings"
)

// source is what a list shows. It knows each row by a number of its own.
type source interface {
	// arrange makes the rows anew, for the list's filter, show and order, and
	// hands them to its replace method.
	arrange()
	// place names what is listed, and sums it up.
	place() (title, note string)
	// writeAlerts writes what goes above the table.
	writeAlerts(*sheet)
	columns(width int) []column
	row(id int) line
	// detail gives lines on the row under the cursor, as many for every row.
	detail(id int) []line
	// empty says why an unfiltered list has no rows.
	empty() string
	// opens reports whether the row is a group, which open enters. While the
	// list is nested in one, up leaves it.
	opens(id int) bool
	open(id int)
	nested() bool
	up()
	explain(id int) (title string, write func(*sheet))
	// rowActions work in the list and in the explain view; listActions bear on
	// the whole review.
	rowActions() []action
	listActions() []action
}

const noSuchRow = "There is no such row here. Press f to show others."

// list is the view that all reviews browse in.
type list struct {
	window
	app    *app
	source source
	rows   []int
	filter string
	// show and order count the presses of their keys.
	show, order int
}

// current returns the row under the cursor.
func (l *list) current() (id int, ok bool) {
	if len(l.rows) == 0 {
		return 0, false
	}
	return l.rows[l.cursor], true
}

// followed returns the row that the cursor keeps to when the rows are arranged
// anew. At the top it stays at the top, where a sort puts what was asked for.
func (l *list) followed() int {
	if l.cursor == 0 {
		return noRow
	}
	return l.rows[l.cursor]
}

// onRow makes an action's function of one that needs a row.
func (l *list) onRow(do func(id int)) func() {
	return func() {
		if id, ok := l.current(); ok {
			do(id)
		}
	}
}

// replace shows other rows, with the cursor on the wanted one, or the first.
func (l *list) replace(rows []int, wanted int) {
	l.rows, l.cursor = rows, max(0, slices.Index(rows, wanted))
}

func (l *list) caption() (title, note string, footer []line) {
	title, note = l.source.place()
	if id, ok := l.current(); ok {
		return title, note, l.source.detail(id)
	}
	return title, note, make([]line, 2)
}

func (l *list) draw(width, height int) (body []line, position string) {
	s := sheet{width: width}
	l.source.writeAlerts(&s)
	s.lines = s.lines[:min(len(s.lines), height/2)]
	if len(l.rows) == 0 {
		s.skip()
		if l.filter != "" {
			s.say(plain, "Nothing matches. Press esc to clear the filter.")
		} else {
			s.say(plain, l.source.empty())
		}
		return s.lines[:min(len(s.lines), height)], ""
	}
	table, position := l.window.draw(width, height-len(s.lines), l.source.columns(width), len(l.rows),
		func(i int) line { return l.source.row(l.rows[i]) })
	return append(s.lines, table...), position
}

func (l *list) actions() []action {
	open, back := "why", "back"
	if id, ok := l.current(); ok && l.source.opens(id) {
		open = "open"
	}
	if l.filter != "" {
		back = "clear"
	} else if !l.source.nested() && len(l.app.views) == 1 {
		back = ""
	}
	// There is room for about six hints, so the order is that of their worth.
	own := l.source.listActions()
	first := min(1, len(own))
	if back == "" {
		first = min(2, len(own))
	}
	return slices.Concat(
		movement("", l.height, func(by int) { l.move(by, len(l.rows)) }),
		[]action{{keyOpen, open, l.onRow(l.open)}, {keyExplain, "", l.onRow(l.explain)}},
		l.source.rowActions(), own[:first],
		[]action{
			{keyFilter, "filter", l.askForFilter},
			{keyBack, back, l.back},
			{keyShow, "show", func() { l.show++; l.source.arrange() }},
			{keySort, "sort", func() { l.order++; l.source.arrange() }},
		},
		own[first:], []action{l.app.help()},
	)
}

func (l *list) open(id int) {
	if l.source.opens(id) {
		l.source.open(id)
	} else {
		l.explain(id)
	}
}

func (l *list) back() {
	switch {
	case l.filter != "":
		l.setFilter("")
	case l.source.nested():
		l.source.up()
	default:
		l.app.pop()
	}
}

func (l *list) setFilter(filter string) {
	l.filter = strings.TrimSpace(filter)
	l.source.arrange()
}

func (l *list) askForFilter() {
	before := l.filter
	l.app.ask(prompt{
		label: "/", help: "Type parts of a name, a digest or a reason. A leading ! inverts.",
		edited: l.setFilter, cancelled: func() { l.setFilter(before) },
		accept: func(filter string) {
			if filter != l.filter {
				l.setFilter(filter)
			}
		},
	}, "")
}

func (l *list) explain(int) { l.app.push(&explanation{list: l}) }
