package report

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/prune-review/prune-review/internal/text"
)

// A value longer than its column may be is written whole, but widens only its
// own row. A narrow column has room for a tag with a commit's hash, and not for
// the tag of a signature.
const (
	maxColumnWidth = 160
	maxNarrowWidth = 50
)

// column is the head of a table's column, in any format.
type column struct {
	title           string
	numeric, narrow bool
}

// fits reports whether a value of that width may widen the column.
func (c column) fits(width int) bool {
	return width <= maxNarrowWidth || width <= maxColumnWidth && !c.narrow
}

// writeTable aligns columns for a terminal. It reads rows twice, first for the
// widths, so as to hold none. The last column has its own function, since it
// needs no width and costs the most.
func writeTable[Row any](w *bufio.Writer, columns []column, rows iter.Seq[Row], appendCells func([]string, Row) []string, last func(Row) string) error {
	widths := make([]int, len(columns)-1)
	cells := make([]string, len(widths))
	for i := range widths {
		widths[i] = len(columns[i].title)
	}
	for row := range rows {
		for i, cell := range appendCells(cells[:0], row) {
			if width := utf8.RuneCountInString(text.Safe(cell)); columns[i].fits(width) {
				widths[i] = max(widths[i], width)
			}
		}
	}
	spaces := strings.Repeat(" ", maxColumnWidth)
	writeLine := func(cells []string, last string) error {
		for i, cell := range cells {
			cell = cmp.Or(text.Safe(cell), "-")
			padding := spaces[:max(0, widths[i]-utf8.RuneCountInString(cell))]
			if columns[i].numeric {
				cell, padding = padding, cell
			}
			put(w, cell, padding, "  ")
		}
		put(w, cmp.Or(text.Safe(last), "-"))
		return w.WriteByte('\n')
	}
	for i := range cells {
		cells[i] = strings.ToUpper(columns[i].title)
	}
	err := writeLine(cells, strings.ToUpper(columns[len(cells)].title))
	for row := range rows {
		if err != nil {
			break
		}
		err = writeLine(appendCells(cells[:0], row), last(row))
	}
	return err
}

func writeCSV(w *bufio.Writer, titles []string, rows iter.Seq[[]string]) error {
	out := csv.NewWriter(w)
	if err := out.Write(titles); err != nil {
		return err
	}
	for row := range rows {
		for i := range row {
			row[i] = notAFormula(text.Safe(row[i]))
		}
		if err := out.Write(row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// notAFormula marks as text what a spreadsheet would evaluate. Where the list
// separator is a semicolon, a cell also starts after each of those.
func notAFormula(cell string) string {
	first, rest, found := strings.Cut(cell, ";")
	if found && strings.ContainsAny(rest, "=+-@") {
		parts := strings.Split(cell, ";")
		for i := range parts {
			parts[i] = notAFormula(parts[i])
		}
		return strings.Join(parts, ";")
	}
	if start := strings.TrimLeft(first, ` "`); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
		return "'" + cell
	}
	return cell
}
