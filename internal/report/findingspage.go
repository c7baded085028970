package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// needsAttention tells the verdicts that a reader must not miss.
func needsAttention(verdict model.FindingVerdict) bool {
	return slices.Contains([]model.FindingVerdict{
		model.AtRisk, model.Broken, model.Invalid, model.ObjectDelete, model.TagMissing, model.TagUnresolvable, model.TagUnverified,
	}, verdict)
}

func writeReportPage(p page, report model.Report) {
	p.begin(cmp.Or(report.Title, "Report"))
	if len(report.Findings) == 0 {
		p.paragraph(countsSentence(report))
	} else {
		p.figures(seq.MapSlice(verdicts(report), func(v model.FindingVerdict) figure { return figure{string(v), text.Number(report.Summary[v])} }))
	}
	writeWarnings(p, report.Warnings)
	if report.Pruner != nil || report.Held > 0 {
		p.section("pruner", "The cluster's ImagePruner")
		p.list(auditSentences(report))
	}
	var urgent, others []model.Finding
	for _, f := range report.Findings {
		if needsAttention(f.Verdict) {
			urgent = append(urgent, f)
		} else {
			others = append(others, f)
		}
	}
	writeFindings(p, findingColumns(report), "attention", "Needs attention", urgent)
	for _, f := range urgent {
		writeChain(p, f)
	}
	writeFindings(p, findingColumns(report), "findings", "Other findings", others)
	writeSources(p, report.Sources)
	p.end()
}

func writeFindings(p page, columns []column, id, title string, findings []model.Finding) {
	if len(findings) == 0 {
		return
	}
	p.section(id, title)
	p.table(columns, len(findings))
	for _, f := range findings {
		cells := []cell{{text: string(f.Verdict)}, {text: f.Subject, style: literal}, {text: origin(f)}}
		if needsAttention(f.Verdict) {
			cells[0].style = alarming
		}
		p.row(append(cells[:len(columns)-1], cell{text: text.Finding(f)})...)
	}
	p.endTable()
}

// writeChain shows the variables behind a request.
func writeChain(p page, f model.Finding) {
	if len(f.Chain) == 0 {
		return
	}
	p.subheading("How " + f.Subject + " was resolved")
	p.table([]column{{title: "Variable"}, {title: "Written as"}, {title: "Value"}, {title: "Defined in"}}, len(f.Chain))
	for _, hop := range f.Chain {
		p.row(cell{text: hop.Variable, style: literal}, cell{text: hop.Raw}, cell{text: hop.Value, style: literal}, cell{text: definedIn(hop)})
	}
	p.endTable()
}

func writeSources(p page, sources []model.SourceRead) {
	if len(sources) == 0 {
		return
	}
	p.section("sources", "Sources")
	p.table([]column{{title: "Source"}, {title: "Mode"}, {title: "Version"}, {title: "Read from"}}, len(sources))
	for _, s := range sources {
		location := strings.TrimSpace(cmp.Or(s.Git, s.Image) + " " + s.Path)
		p.row(cell{text: s.Name}, cell{text: string(s.Mode)}, cell{text: cmp.Or(s.Commit, s.Ref), style: literal}, cell{text: location})
	}
	p.endTable()
}
