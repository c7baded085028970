package freemore

import (
	"strings"

	"github.com/charmbracelet/bubbles/textinput"

	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// field is one line of the form.
type field struct {
	label, help string
	input       textinput.Model
}

func newField(label, help, value string) field {
	return field{label, help, screen.NewInput(value)}
}

func (f field) text() string { return strings.TrimSpace(f.input.Value()) }

// words splits a list at commas and spaces.
func (f field) words() []string { return strings.Fields(strings.ReplaceAll(f.text(), ",", " ")) }

func (f field) line(width int, focused bool) layout.Line {
	const labelWidth = 16
	label, value := layout.Faint.Of("  "+f.label), []rune(f.input.Value()+" ")
	if !focused {
		return layout.Line{label.Fit(labelWidth, false), layout.Plain.Of(string(value))}
	}
	at := f.input.Position()
	start := max(0, at-(width-labelWidth-3))
	return layout.Line{
		layout.Accent.Of("> "+f.label).Fit(labelWidth, false),
		layout.Strong.Of(string(value[start:at])), layout.Selected.Of(string(value[at])), layout.Strong.Of(string(value[at+1:])),
	}
}
