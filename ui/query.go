package ui

import "strings"

// query is a filter as typed: words that must all match, or with a leading !
// must not all match.
type query struct {
	words    []string
	inverted bool
}

func parseQuery(filter string) query {
	rest, inverted := strings.CutPrefix(filter, "!")
	words := strings.Fields(strings.ToLower(rest))
	return query{words, inverted && len(words) > 0}
}

// matches reports whether a row passes, given which words it has.
func (q query) matches(has func(word int) bool) bool {
	for i := range q.words {
		if !has(i) {
			return q.inverted
		}
	}
	return !q.inverted
}
