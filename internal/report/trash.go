package report

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

var trashColumns = []column{
	{title: "Old name"}, {title: "Image"}, {title: "Trashed"}, {title: "By"}, {title: "Until"}, {title: "Frees", numeric: true}, {title: "Why"},
}

// WriteTrash lists entries of the trash. Table and CSV leave the warnings to the caller.
func WriteTrash(w io.Writer, items []model.Trashed, warnings []string, now time.Time, format Format) error {
	cells := func(item model.Trashed) []string {
		return []string{
			text.TrashedName(item), item.Digest.Short(), text.Time(item.Trashed), item.User,
			text.TrashUntil(item, now), text.Size(item.Frees), text.TrashWhy(item),
		}
	}
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON, YAML:
			return files.WriteTrash(w, items, warnings, files.Syntax(format))
		case Table:
			return writeCells(w, trashColumns, items, cells)
		case CSV:
			titles := []string{"stream", "tag", "digest", "status", "user", "trashed", "until", "sizeBytes", "freesBytes", "reason"}
			return writeCSV(w, titles, seq.Map(slices.Values(items), trashCSV))
		case Markdown, HTML:
			p := newPage(w, format)
			p.begin("Trash")
			p.paragraph(text.TrashTotal(items, now))
			writeWarnings(p, warnings)
			writePageCells(p, trashColumns, items, cells)
			p.end()
			return nil
		}
		return unknownFormat(string(format))
	})
}

func trashCSV(item model.Trashed) []string {
	return []string{
		item.Stream.String(), item.Tag(), item.Digest.String(), string(item.Status), item.User,
		item.Trashed.UTC().Format(time.RFC3339), item.Until.UTC().Format(time.RFC3339),
		strconv.FormatInt(item.Size, 10), strconv.FormatInt(item.Frees, 10), item.Reason,
	}
}
