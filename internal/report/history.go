package report

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
)

var runColumns = []column{
	{title: "Run"}, {title: "When"}, {title: "Who"}, {title: "Did"}, {title: "Revisions", numeric: true},
	{title: "Images", numeric: true}, {title: "Freed", numeric: true}, {title: "Spared", numeric: true}, {title: "Note"},
}

// WriteHistory lists runs. Table and CSV leave the warnings to the caller.
func WriteHistory(w io.Writer, listing history.Listing, now time.Time, format Format) error {
	cells := func(r history.Run) []string {
		return []string{
			r.ID, text.Time(r.Started), r.Who(), string(r.Action), text.Number(r.Done.Revisions),
			text.Number(r.Done.Images), r.Freed(), text.Number(r.Spared), r.Note(now),
		}
	}
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON, YAML:
			return files.WriteHistory(w, listing, nil, files.Syntax(format))
		case Table:
			return writeCells(w, runColumns, listing.Runs, cells)
		case CSV:
			titles := []string{"id", "started", "user", "action", "success", "revisions", "images", "freedBytes", "spared", "failed", "error"}
			return writeCSV(w, titles, seq.Map(slices.Values(listing.Runs), runCSV))
		case Markdown, HTML:
			p := newPage(w, format)
			p.begin("History")
			writeWarnings(p, listing.Warnings)
			writePageCells(p, runColumns, listing.Runs, cells)
			p.end()
			return nil
		}
		return unknownFormat(string(format))
	})
}

func runCSV(r history.Run) []string {
	freed := strconv.FormatInt(r.Done.Bytes, 10)
	if r.Estimated {
		freed = ""
	}
	return []string{
		r.ID, r.Started.UTC().Format(time.RFC3339), r.User, string(r.Action), strconv.FormatBool(r.Success),
		strconv.Itoa(r.Done.Revisions), strconv.Itoa(r.Done.Images), freed, strconv.Itoa(r.Spared), strconv.Itoa(r.Failed), r.Error,
	}
}

// writeCells writes a table for a terminal, or nothing if it has no rows.
func writeCells[Row any](w *bufio.Writer, columns []column, rows []Row, cells func(Row) []string) error {
	if len(rows) == 0 {
		return nil
	}
	last := len(columns) - 1
	return writeTable(w, columns, slices.Values(rows),
		func(to []string, row Row) []string { return append(to, cells(row)[:last]...) },
		func(row Row) string { return cells(row)[last] })
}

func writePageCells[Row any](p page, columns []column, rows []Row, cells func(Row) []string) {
	p.table(columns, len(rows))
	for _, row := range rows {
		p.row(seq.MapSlice(cells(row), func(content string) cell { return cell{text: content} })...)
	}
	p.endTable()
}
