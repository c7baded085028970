package freemore

import (
	"strconv"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

var (
	nextFieldKey     = keys.New("tab", "go to the next field", "tab", "down")
	previousFieldKey = keys.New("shift-tab", "go to the field before", "shift+tab", "up")
	acceptKey        = keys.New("enter", "try the rule in the plan")
)

// Caption implements screen.View.
func (f *form) Caption() (title, note string, footer []layout.Line) {
	s := layout.Block{Width: f.tab.app.Width}
	s.Paragraph(layout.Faint, f.fields[f.focus].help)
	return "A rule that removes tags", "", append(s.Lines, nil)[:2]
}

// Draw implements screen.View.
func (f *form) Draw(width, height int) (body []layout.Line, position string) {
	s := layout.Block{Width: width}
	for i, field := range f.fields {
		s.Lines = append(s.Lines, field.line(width, i == f.focus))
	}
	s.BlankLine()
	switch {
	case f.problem != nil:
		s.Alert(layout.Caution, text.Sentence(f.problem.Error()))
		return s.Lines[:min(len(s.Lines), height)], ""
	case f.gain.Current():
		writeGain(&s, f.gain.Value)
	default:
		s.Paragraph(layout.Faint, "Counting…")
	}
	if f.detail.Current() {
		d := f.detail.Value
		if warning := handNamedWarning(d.reach); warning != "" {
			s.Alert(layout.Caution, warning)
		}
		s.Paragraph(layout.Plain, d.matches())
		s.BlankLine()
		counts, sizes := layout.Line{layout.Faint.Of("keep")}, layout.Line{layout.Faint.Of("frees")}
		for i, keep := range ladder {
			counts, sizes = append(counts, layout.Plain.Of(strconv.Itoa(keep))), append(sizes, layout.Plain.Of(text.Size(d.frees[i])))
		}
		s.Grid("lrrrr", []layout.Line{counts, sizes})
		s.Section("For example", "l", d.examples())
	}
	return s.Lines[:min(len(s.Lines), height)], ""
}

// Actions implements screen.View.
func (f *form) Actions() []keys.Action {
	step := func(by int) func() { return func() { f.focus = (f.focus + by + len(f.fields)) % len(f.fields) } }
	return []keys.Action{
		acceptKey.Does("try it", f.accept), nextFieldKey.Does("next field", step(1)), previousFieldKey.Does("", step(-1)), keys.Back.Does("cancel", f.tab.app.Pop),
	}
}
