package screen

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Query is a filter as typed: words that must all match, or with a leading !
// must not all match. A later word with a ! must not match.
type Query struct {
	// Words are in lower case, and without their !.
	Words []string
	// Problem says why a word cannot be read. Such a query matches nothing.
	Problem  error
	terms    []term
	inverted bool
}

type term struct {
	negated, pattern bool
	// compare is nil unless the word is a comparison, such as age>30d.
	compare func(age time.Duration, size int64) bool
}

var comparison = regexp.MustCompile(`^(age|size)([<>])(=?)(.*)$`)

func ParseQuery(filter string) (q Query) {
	rest, inverted := strings.CutPrefix(filter, "!")
	for word := range strings.FieldsSeq(strings.ToLower(rest)) {
		var t term
		if word, t.negated = strings.CutPrefix(word, "!"); word == "" {
			continue
		}
		var err error
		if parts := comparison.FindStringSubmatch(word); parts != nil {
			t.compare, err = parseComparison(parts[1], parts[2], parts[3] != "", parts[4])
		} else if t.pattern = strings.ContainsAny(word, "*?"); t.pattern {
			err = new(model.Glob).UnmarshalText([]byte(word))
		}
		q.Words, q.terms, q.Problem = append(q.Words, word), append(q.terms, t), cmp.Or(q.Problem, err)
	}
	q.inverted = inverted && len(q.Words) > 0
	return q
}

func parseComparison(measure, operator string, orEqual bool, value string) (func(time.Duration, int64) bool, error) {
	holds := func(order int) bool {
		return order > 0 && operator == ">" || order < 0 && operator == "<" || order == 0 && orEqual
	}
	if measure == "age" {
		limit, err := model.ParseDuration(value)
		return func(age time.Duration, _ int64) bool { return holds(cmp.Compare(age, time.Duration(limit))) }, err
	}
	limit, err := model.ParseSize(value)
	return func(_ time.Duration, size int64) bool { return holds(cmp.Compare(size, limit)) }, err
}

// Matches reports whether a row that has no age or size passes, given which
// words it has. A query that compares matches no such row.
func (q Query) Matches(has func(word int) bool) bool {
	return !q.Compares() && q.MatchesMeasured(0, 0, has)
}

// MatchesMeasured is Matches for a row with an age and a size.
func (q Query) MatchesMeasured(age time.Duration, size int64, has func(word int) bool) bool {
	if q.Problem != nil {
		return false
	}
	for i, t := range q.terms {
		if found := t.compare == nil && has(i) || t.compare != nil && t.compare(age, size); found == t.negated {
			return q.inverted
		}
	}
	return !q.inverted
}

func (q Query) Compares() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return t.compare != nil })
}

func (q Query) IsPattern(word int) bool { return q.terms[word].pattern }

// Requires reports whether every row that passes has the word.
func (q Query) Requires(word int) bool { return !q.inverted && !q.terms[word].negated }

// InText reports whether a text in lower case has the word. A pattern must match
// all of a word of the text, or all of a part of one between slashes and colons.
func (q Query) InText(word int, text string) bool {
	if !q.IsPattern(word) {
		return strings.Contains(text, q.Words[word])
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" /:@", r) })
	return slices.ContainsFunc(append(parts, strings.Fields(text)...), model.Glob(q.Words[word]).Match)
}
