package report

import "bufio"

// page is a document for people, which is written as it is made. Every string
// may come from outside, and is shown as plain text.
type page interface {
	begin(title string)
	// section starts a part. Its id is what a cell's link names.
	section(id, title string)
	subheading(title string)
	paragraph(text string)
	// figures shows the few numbers that matter most.
	figures(figures []figure)
	list(items []string)
	// code shows lines that are to be copied exactly.
	code(lines []string)
	// table starts a table, which a page may fold if it has many rows.
	table(columns []column, rows int)
	row(cells ...cell)
	endTable()
	end()
}

type figure struct{ label, value string }

// cell is a table's cell. Only its text must be shown.
type cell struct {
	text  string
	style cellStyle
	link  string
	// bar is the length of a bar beside the text, from 0 to 1, for style barred.
	bar float64
}

type cellStyle uint8

const (
	plain cellStyle = iota
	literal
	alarming
	barred
)

func newPage(w *bufio.Writer, format Format) page {
	if format == HTML {
		return &htmlPage{w: w}
	}
	return markdownPage{w: w}
}
