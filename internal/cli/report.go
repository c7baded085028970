package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
)

// writePlan writes a plan with what the session and the flags add to it.
func writePlan(w io.Writer, s *session.Session, f *flags.Run, plan model.Plan, form report.Format) error {
	plan.Goal, plan.Capacity = cmp.Or(plan.Goal, f.Target.ToFree(plan.Summary.StoredBytes)), f.Target.Capacity
	return report.WritePlan(w, s.WithInputs(plan), form, f.Objections)
}

// saveReport writes a report in the format that the file's ending names.
func saveReport(path string, findings model.Report) error {
	return writeAs(path, func(w io.Writer, form report.Format) error { return report.WriteFindings(w, findings, form) })
}

// printReport prints a report, by default as a table, after its warnings.
func (a *app) printReport(findings model.Report, form report.Format) error {
	a.warn(findings.Warnings...)
	return report.WriteFindings(a.out, findings, cmp.Or(form, report.Table))
}

// writeAs replaces a file, in the format that its extension names.
func writeAs(path string, write func(io.Writer, report.Format) error) error {
	form := report.JSON
	switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")); extension {
	case "":
	case "txt":
		form = report.Table
	default:
		if form.Set(extension) != nil {
			return fmt.Errorf("cannot tell a format from .%s: use .json, .yaml, .csv, .md, .html or .txt", extension)
		}
	}
	return files.Write(path, func(w io.Writer) error { return write(w, form) })
}
