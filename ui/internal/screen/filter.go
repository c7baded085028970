package screen

import "strings"

// Query is a filter as typed: words that must all match, or with a leading !
// must not all match.
type Query struct {
	Words    []string
	inverted bool
}

func ParseQuery(filter string) Query {
	rest, inverted := strings.CutPrefix(filter, "!")
	words := strings.Fields(strings.ToLower(rest))
	return Query{words, inverted && len(words) > 0}
}

// Matches reports whether a row passes, given which words it has.
func (q Query) Matches(has func(word int) bool) bool {
	for i := range q.Words {
		if !has(i) {
			return q.inverted
		}
	}
	return !q.inverted
}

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
	before := l.Filter
	l.App.Ask(Prompt{
		Label: "/", Help: "Type parts of a name, a digest or a reason. A leading ! inverts.",
		edited: l.SetFilter, cancelled: func() { l.SetFilter(before) },
		Accept: func(filter string) {
			if filter != l.Filter {
				l.SetFilter(filter)
			}
		},
	}, "")
}
