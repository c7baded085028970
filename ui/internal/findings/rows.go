package findings

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// nameCells are the cells that name a finding: three for an object, and else one.
func (f *List) nameCells(finding model.Finding) []string {
	switch o := finding.Object; {
	case len(f.nameColumns) == 1:
		return []string{text.ShortDigests(finding.Subject)}
	case o.Name == "":
		return []string{o.Kind, o.Namespace, finding.Subject}
	default:
		return []string{o.Kind, o.Namespace, o.Name}
	}
}

func (f *List) measureNames() {
	f.nameColumns = []layout.Column{{Title: "KIND"}, {Title: "NAMESPACE"}, {Title: "NAME"}}
	for _, finding := range f.report.Findings {
		if finding.Object == nil {
			f.nameColumns = []layout.Column{{Title: "SUBJECT"}}
			break
		}
	}
	for _, finding := range f.report.Findings {
		for i, cell := range f.nameCells(finding) {
			c := &f.nameColumns[i]
			c.Width = max(c.Width, len(c.Title), lipgloss.Width(cell))
		}
	}
}

// Columns narrows the widest name until WHY has a third of the room.
func (f *List) Columns(width int) []layout.Column {
	verdict := len("DELETE *")
	for v := range f.report.Summary {
		verdict = max(verdict, len(v))
	}
	columns := append(append([]layout.Column{{Title: "VERDICT", Width: verdict}}, f.nameColumns...), layout.Column{Title: "WHY"})
	for over := width/3 - layout.LastWidth(width, columns); over > 0; over-- {
		widest := 1
		for i := range f.nameColumns {
			if columns[1+i].Width > columns[widest].Width {
				widest = 1 + i
			}
		}
		columns[widest].Width--
	}
	return columns
}

func (f *List) Row(id int, columns []layout.Column) layout.Line {
	finding := f.report.Findings[id]
	row := layout.Line{f.verdictOf(id)}
	for i, cell := range f.nameCells(finding) {
		row = append(row, layout.Plain.Of(cell).CutMiddle(columns[1+i].Width))
	}
	return append(row, layout.Plain.Of(f.Brief(finding)))
}

func (f *List) verdictOf(id int) layout.Span {
	verdict := f.verdict(f.report.Findings[id].Verdict)
	if f.isLocked(id) {
		verdict = layout.Good.Of("locked")
	}
	if f.chosen[id] != "" {
		verdict.Text += " *"
	}
	return verdict
}

func (f *List) isLocked(id int) bool {
	return f.chooser != nil && f.report.Findings[id].Verdict == model.FindingVerdict(model.Keep) && f.chooser.set.Locked(id)
}

// copyName gives an object as oc takes it.
func (f *List) copyName(id int) {
	finding := f.report.Findings[id]
	name := finding.Subject
	if o := finding.Object; o != nil && o.Name != "" {
		name = text.ShellWord(strings.TrimSuffix(strings.ToLower(o.Kind)+"."+o.Group, ".") + "/" + o.Name)
		if o.Namespace != "" {
			name += " -n " + text.ShellWord(o.Namespace)
		}
	}
	f.View.App.Copy(name)
}

func (f *List) verdict(v model.FindingVerdict) layout.Span {
	switch {
	case v == verdictDelete:
		return layout.Danger.Of(model.VerdictDelete.String())
	case slices.Contains(f.urgent, v):
		return layout.Danger.Of(string(v))
	}
	return layout.Plain.Of(string(v))
}

// counts says how many findings have each verdict.
func (f *List) counts() (l layout.Line) {
	for _, v := range f.verdicts() {
		l = append(l, layout.Strong.Of(text.Number(f.report.Summary[v])+" "), f.verdict(v), layout.Gap(layout.Gutter))
	}
	return l
}

func (f *List) Detail(id, width int) []layout.Line {
	finding := f.report.Findings[id]
	s := layout.Block{Width: width}
	s.Lines = []layout.Line{{layout.Gap(layout.Margin), layout.Strong.Of(text.ShortDigests(finding.Subject)), layout.Gap(layout.Gutter), layout.Faint.Of(origin(finding))}}
	s.Paragraph(layout.Plain, text.Finding(finding))
	return append(s.Lines, nil)[:3]
}
