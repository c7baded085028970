package screen

import (
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Source is what a list shows. It knows each row by a number of its own.
type Source interface {
	// Arrange makes the rows for the list's Filter, Show and Order, and hands
	// them to its Replace method.
	Arrange()
	// Title names what is listed, and sums it up.
	Title() (title, note string)
	// WriteAlerts writes what goes above the table.
	WriteAlerts(*layout.Block)
	Columns(width int) []layout.Column
	Row(id int, columns []layout.Column) layout.Line
	// Detail gives lines on the row under the cursor, the same number for every row.
	Detail(id, width int) []layout.Line
	// Empty says why an unfiltered list has no rows.
	Empty() string
	// Opens reports whether the row is a group, which Open enters. While the
	// list is nested in one, Up leaves it.
	Opens(id int) bool
	Open(id int)
	Nested() bool
	Up()
	// Explain says why the row has its verdict, at whatever width the block has.
	Explain(id int) (title string, write func(*layout.Block))
	// RowActions work in the list and in the explain view; ListActions apply to
	// the whole review.
	RowActions() []keys.Action
	ListActions() []keys.Action
}

// Flat is embedded in a Source that has no groups.
type Flat struct{}

func (Flat) Opens(int) bool { return false }
func (Flat) Open(int)       {}
func (Flat) Nested() bool   { return false }
func (Flat) Up()            {}

// NoRow is the number that no row has.
const NoRow = -2

const NoSuchRow = "There is no such row here. Press f to show others."

const UndoHint = "Press u to undo."
