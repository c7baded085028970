package cli

import (
	"cmp"
	"io"

	"github.com/prune-review/prune-review/internal/format"
	"github.com/prune-review/prune-review/model"
)

// saveReport writes a report in the format that the file's ending names.
func saveReport(path string, report model.Report) error {
	return writeAs(path, func(w io.Writer, form format.Format) error { return format.WriteReport(w, report, form) })
}

// printReport prints a report, by default as a table, after its warnings.
func (a *app) printReport(report model.Report, form format.Format) error {
	a.warn(report.Warnings...)
	return format.WriteReport(a.out, report, cmp.Or(form, format.Table))
}
