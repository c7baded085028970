package ui

import (
	"bytes"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// rulePrefix before a rule's name matches that rule and nothing else.
const rulePrefix = "rule:"

// entryFilter runs a query over entries, in their order. It makes no sentence
// for any one of them: what their rules say is worked out once for each set.
type entryFilter struct {
	query
	review *prune.Review
	terms  []term
	sets   map[judgement]*ruleMatch

	group prune.Group
	tag   string
	name  []byte // namespace/stream:tag of the last entry
}

// term is one word of the query.
type term struct {
	word     []byte
	inName   bool
	isDigest bool
	// servers are the entries of images that the word names, and of the indexes above them.
	servers []prune.Entry
}

type judgement struct {
	rules   prune.RuleSet
	verdict model.Verdict
}

type ruleMatch struct {
	terms []bool
	// particular is set when the reasons name users or hold a pin's own words.
	particular bool
}

func newEntryFilter(review *prune.Review, filter string) *entryFilter {
	f := &entryFilter{query: parseQuery(filter), review: review, sets: map[judgement]*ruleMatch{}}
	f.words = splitPullSpecs(f.words)
	for _, word := range f.words {
		t := term{word: []byte(word)}
		if target, err := model.ParseTarget(word); err == nil && target.Digest != "" {
			t.isDigest, t.servers = true, review.Find(target)
		}
		f.terms = append(f.terms, t)
	}
	return f
}

// splitPullSpecs lets a pasted host/namespace/stream@digest match.
func splitPullSpecs(words []string) (split []string) {
	for _, word := range words {
		name, digest, _ := strings.Cut(word, "@")
		if strings.Count(name, "/") == 2 {
			_, name, _ = strings.Cut(name, "/")
		}
		split = append(split, name, digest)
	}
	return slices.DeleteFunc(split, func(word string) bool { return word == "" })
}

func (f *entryFilter) passes(e prune.Entry, row *prune.Row) bool {
	if len(f.terms) == 0 {
		return true
	}
	if row.Group != f.group || row.Tag != f.tag {
		f.matchName(row)
	}
	return f.matches(func(i int) bool {
		t := &f.terms[i]
		if _, serves := slices.BinarySearch(t.servers, e); t.inName || serves || t.isDigest && row.Digest.HasPrefix(f.words[i]) {
			return true
		}
		set := f.matchRules(e, row.Verdict)
		return set.terms[i] || set.particular && namesParticular(f.review.Reasons(e), f.words[i])
	})
}

func (f *entryFilter) matchName(row *prune.Row) {
	f.group, f.tag = row.Group, row.Tag
	f.name = append(append(f.name[:0], row.Stream.Namespace...), '/')
	f.name = append(append(f.name, row.Stream.Name...), ':')
	f.name = append(f.name, strings.ToLower(row.Tag)...)
	for i := range f.terms {
		f.terms[i].inName = bytes.Contains(f.name, f.terms[i].word)
	}
}

// matchRules matches a word at the start of any word of a reason, since "old"
// should not find what "holds".
func (f *entryFilter) matchRules(e prune.Entry, verdict model.Verdict) *ruleMatch {
	key := judgement{f.review.Rules(e), verdict}
	if match := f.sets[key]; match != nil {
		return match
	}
	match, words := &ruleMatch{}, []string{"", verdict.String()}
	for _, reason := range f.review.Reasons(e) {
		switch particular := len(reason.UsedBy) > 0 || reason.Detail != ""; {
		case reason.Rule == model.RuleListed || reason.Rule == model.RuleRecord:
			// The first is no part of the set, and the second is not shown.
		case particular:
			match.particular = match.particular || len(reason.UsedBy) > 0 || reason.Rule == model.RulePinned
			words = append(words, string(reason.Rule), text.Label(reason.Rule))
		default:
			words = append(words, string(reason.Rule), text.Label(reason.Rule), text.Reason(reason))
		}
		if reason.Rule == model.RuleInUse {
			words = append(words, "used by")
		}
	}
	all, rules := strings.ToLower(strings.Join(words, " ")), slices.Collect(key.rules.All())
	for _, word := range f.words {
		rule, exact := strings.CutPrefix(word, rulePrefix)
		match.terms = append(match.terms, strings.Contains(all, " "+word) || exact && slices.Contains(rules, model.Rule(rule)))
	}
	f.sets[key] = match
	return match
}

func namesParticular(reasons []model.Reason, word string) bool {
	kind, name, qualified := strings.Cut(word, "/")
	names := func(u model.Usage) bool {
		if qualified {
			return strings.EqualFold(u.Kind, kind) && strings.HasPrefix(u.Name, name)
		}
		return strings.EqualFold(u.Kind, word) || strings.Contains(u.Name, word)
	}
	return slices.ContainsFunc(reasons, func(r model.Reason) bool {
		return r.Rule == model.RulePinned && strings.Contains(strings.ToLower(r.Detail), word) ||
			r.Rule != model.RuleRecord && slices.ContainsFunc(r.UsedBy, names)
	})
}
