package cli

import (
	"cmp"
	"io"

	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/model"
)

// saveReport writes a report in the format that the file's ending names.
func saveReport(path string, findings model.Report) error {
	return writeAs(path, func(w io.Writer, form report.Format) error { return report.WriteFindings(w, findings, form) })
}

// printReport prints a report, by default as a table, after its warnings.
func (a *app) printReport(findings model.Report, form report.Format) error {
	a.warn(findings.Warnings...)
	return report.WriteFindings(a.out, findings, cmp.Or(form, report.Table))
}
