package keys

import "github.com/prune-review/prune-review/ui/internal/layout"

// Hints lists the actions that fit the width. The last one always does.
func Hints(width int, actions []Action) layout.Line {
	var shown []layout.Line
	for _, a := range actions {
		if a.hint != "" {
			shown = append(shown, layout.Line{layout.Accent.Of(a.key.Name()), layout.Plain.Of(" " + a.hint + "  ")})
		}
	}
	if len(shown) == 0 {
		return nil
	}
	l, last := layout.Line{layout.Gap(layout.Margin)}, shown[len(shown)-1]
	for _, hint := range shown[:len(shown)-1] {
		if l.Width()+hint.Width()+last.Width()-layout.Gutter > width {
			break
		}
		l = append(l, hint...)
	}
	return append(l, last[0], layout.Plain.Of(last[1].Text[:len(last[1].Text)-layout.Gutter]))
}
