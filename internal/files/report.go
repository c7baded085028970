package files

import (
	"io"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// reportHead is what stands before a report's findings.
type reportHead struct {
	Header
	Summary map[model.FindingVerdict]int `json:"summary"`
	Pruner  *model.ScheduledPruner       `json:"pruner,omitzero"`
	Held    int                          `json:"held,omitzero"`
	model.ReportSources
}

// WriteReport writes the report of an audit, or of a review of leftovers or tags.
func WriteReport(w io.Writer, report model.Report, syntax Syntax) error {
	m := newMappingWriter(w, syntax)
	writeFields(m, reportHead{Header: NewHeader(kindReport), Summary: report.Summary, Pruner: report.Pruner, Held: report.Held, ReportSources: report.ReportSources})
	writeList(m, "findings", slices.Values(report.Findings))
	writeList(m, "warnings", slices.Values(report.Warnings))
	return m.close()
}
