package report

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// WriteFindings writes the report of an audit, or of a review of leftovers or tags.
// Table and CSV leave its warnings to the caller, for standard error.
func WriteFindings(w io.Writer, report model.Report, format Format) error {
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON, YAML:
			return files.WriteReport(w, report, files.Syntax(format))
		case Table:
			return writeReportTable(w, report)
		case CSV:
			return writeReportCSV(w, report)
		case Markdown, HTML:
			writeReportPage(newPage(w, format), report)
			return nil
		}
		return unknownFormat(string(format))
	})
}

func writeReportTable(w *bufio.Writer, report model.Report) error {
	if len(report.Findings) > 0 {
		columns := findingColumns(report)
		err := writeTable(w, columns, slices.Values(report.Findings), func(cells []string, f model.Finding) []string {
			return append(cells, string(f.Verdict), f.Subject, origin(f))[:len(columns)-1]
		}, text.Finding)
		if err != nil {
			return err
		}
		put(w, "\n")
	}
	put(w, text.Safe(countsSentence(report)), "\n")
	for _, sentence := range auditSentences(report) {
		put(w, text.Safe(sentence), "\n")
	}
	return nil
}

func writeReportCSV(w *bufio.Writer, report model.Report) error {
	titles := []string{"verdict", "subject", "origin", "rules", "why"}
	return writeCSV(w, titles, seq.Map(slices.Values(report.Findings), func(f model.Finding) []string {
		rules := seq.MapSlice(f.Reasons, func(r model.FindingReason) string { return string(r.Rule) })
		return []string{string(f.Verdict), f.Subject, origin(f), strings.Join(rules, " "), text.Finding(f)}
	}))
}

// findingColumns has a column for the origin only where a finding has one.
func findingColumns(report model.Report) []column {
	if slices.ContainsFunc(report.Findings, func(f model.Finding) bool { return f.Origin != nil }) {
		return []column{{title: "Verdict"}, {title: "Subject"}, {title: "Requested by"}, {title: "Why"}}
	}
	return []column{{title: "Verdict"}, {title: "Subject"}, {title: "Why"}}
}

func origin(f model.Finding) string {
	if f.Origin == nil {
		return ""
	}
	return f.Origin.String()
}

func verdicts(report model.Report) []model.FindingVerdict {
	return slices.Sorted(maps.Keys(report.Summary))
}

func countsSentence(report model.Report) string {
	if len(report.Findings) == 0 {
		return "No findings."
	}
	counts := seq.MapSlice(verdicts(report), func(v model.FindingVerdict) string { return text.Number(report.Summary[v]) + " " + string(v) })
	total := 0 // a long report may list only some
	for _, count := range report.Summary {
		total += count
	}
	return text.Count(total, "finding") + ": " + strings.Join(counts, ", ") + "."
}

func auditSentences(report model.Report) []string {
	sentences := prunerSentences(report.Pruner)
	if report.Held > 0 {
		sentences = append(sentences, "protect holds "+text.Count(report.Held, "revision")+", which the ImagePruner keeps.")
	}
	return sentences
}

func prunerSentences(pruner *model.ScheduledPruner) []string {
	if pruner == nil {
		return nil
	}
	state := "runs on the schedule " + pruner.Schedule
	if pruner.Suspended {
		state = "is suspended"
	}
	sentences := []string{
		"The cluster's ImagePruner " + state + ". It keeps each tag's " + newest(pruner.KeepTagRevisions, "revision") +
			", and anything under " + pruner.KeepYoungerThan.String() + " old.",
	}
	if !pruner.LastSuccess.IsZero() {
		sentences = append(sentences, "Last success: "+text.Time(pruner.LastSuccess)+".")
	}
	if !pruner.NextRun.IsZero() {
		sentences = append(sentences, "Next run: "+text.Time(pruner.NextRun)+".")
	}
	return append(sentences, seq.MapSlice(pruner.Problems, func(problem string) string { return "Problem: " + problem })...)
}
