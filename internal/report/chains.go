package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// WriteChains writes a report of the tags review for a pipeline's log: its
// sources, each problem with its chain, the unused images, and a one-line count
// of the verdicts in the given order.
func WriteChains(w io.Writer, report model.Report, order []model.FindingVerdict) error {
	out := chainWriter{bufio.NewWriter(w)}
	out.sources(report.ReportSources)
	var unused []string
	for group := range seq.Runs(slices.Values(report.Findings), alike) {
		switch group[0].Verdict {
		case model.TagOK, model.TagNotBuilt:
		case model.TagUnused:
			unused = append(unused, group[0].Subject)
		default:
			out.problem(group)
		}
	}
	if len(unused) > 0 {
		out.line(0, "Pushed, and named by no request (no reason to delete them: a wrong request may have meant one)")
		for _, subject := range unused {
			out.line(1, "%s", subject)
		}
		out.line(0, "")
	}
	out.line(0, "%s", TagCounts(report, order))
	return out.Flush()
}

// TagCounts returns "164 requests: 2 missing, 162 ok; 3 pushed images unused".
func TagCounts(report model.Report, order []model.FindingVerdict) string {
	var parts []string
	for _, verdict := range order {
		if n := report.Summary[verdict]; n > 0 && verdict != model.TagUnused {
			parts = append(parts, text.Number(n)+" "+string(verdict))
		}
	}
	unused := report.Summary[model.TagUnused]
	line := text.Count(len(report.Findings)-unused, "request") + ": " + strings.Join(parts, ", ")
	if unused > 0 {
		line += "; " + text.Count(unused, "pushed image") + " unused"
	}
	return line
}

type chainWriter struct{ *bufio.Writer }

func (w chainWriter) line(indent int, format string, args ...any) {
	fmt.Fprintln(w, strings.Repeat("  ", indent)+text.Safe(fmt.Sprintf(format, args...)))
}

func (w chainWriter) sources(s model.ReportSources) {
	if len(s.Sources) == 0 {
		return
	}
	w.line(0, "Sources (%s)", s.Mode)
	for _, source := range s.Sources {
		line := source.Path
		if location := cmp.Or(source.Git, source.Image); location != "" {
			line += " in " + location
		}
		if source.Commit != "" {
			line += " at " + source.Commit
		}
		if source.RecordedBy != "" {
			line += ", recorded by " + source.RecordedBy
		} else if source.Ref != "" {
			line += ", from " + source.Ref
		}
		w.line(1, "%s: %s", source.Name, line)
	}
	w.line(0, "")
}

// problem writes findings that differ only in who made the request.
func (w chainWriter) problem(findings []model.Finding) {
	w.line(0, "%s  %s", strings.ToUpper(string(findings[0].Verdict)), findings[0].Subject)
	for _, reason := range findings[0].Reasons {
		w.line(1, "%s", reason.Message)
	}
	const mostObjects = 10 // every pod of a deployment makes the same request
	for i, finding := range findings {
		switch o := finding.Origin; {
		case o.Object == nil:
			w.line(1, "requested by the role %s:", o.Role)
		case i == mostObjects:
			w.line(1, "and by %s more, which -o table lists", text.Number(len(findings)-i))
		case i < mostObjects:
			w.line(1, "requested by %s", strings.TrimSuffix(o.String()+" ("+o.File+")", " ()"))
		}
		for _, hop := range finding.Chain {
			w.hop(hop)
		}
	}
	w.line(0, "")
}

// alike reports whether two findings have one subject, verdict and set of reasons.
func alike(a, b model.Finding) bool {
	return a.Subject == b.Subject && a.Verdict == b.Verdict && text.Finding(a) == text.Finding(b)
}

func (w chainWriter) hop(hop model.Hop) {
	const deepest = 12
	indent := 2 + min(hop.Depth, deepest)
	value := ""
	if hop.Value != hop.Raw && hop.Value != "" {
		value = "  => " + hop.Value
	}
	w.line(indent, "%s: %s%s", hop.Variable, cmp.Or(hop.Raw, `""`), value)
	w.line(indent, "└ %s", definedIn(hop))
}

// definedIn names a hop's definition, and those that it overrides.
func definedIn(hop model.Hop) string {
	if len(hop.Shadows) == 0 {
		return hop.Source
	}
	return hop.Source + ", over " + strings.Join(hop.Shadows, ", ")
}
