package screen

import (
	"slices"
	"strings"
)

// FilteredTitle adds to a title what the list is limited to.
func FilteredTitle(title, filter, shown string) string {
	if filter != "" {
		title += " > /" + filter
	}
	if shown != "" {
		title += " [only " + shown + "]"
	}
	return title
}

func (l *List) SetFilter(filter string) {
	l.Filter = strings.TrimSpace(filter)
	l.Source.Arrange()
}

func (l *List) askForFilter() {
	a, before := l.App, l.Filter
	a.Ask(Prompt{
		Label: "/", Help: l.guide().FilterHint + " A ! excludes; up recalls.", history: a.filters,
		edited: l.SetFilter, cancelled: func() { l.SetFilter(before) },
		Accept: func(filter string) {
			if filter != l.Filter {
				l.SetFilter(filter)
			}
			if filter != "" {
				a.filters = append(slices.DeleteFunc(a.filters, func(earlier string) bool { return earlier == filter }), filter)
			}
		},
	}, "")
}

func (l *List) whyNoMatch() string {
	if problem := ParseQuery(l.Filter).Problem; problem != nil {
		return problem.Error() + "."
	}
	if l.Source.Nested() {
		return "Nothing here matches. Press esc to clear the filter; from the top, it searches everything."
	}
	return "Nothing matches. Press esc to clear the filter."
}
