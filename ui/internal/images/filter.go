package images

import (
	"bytes"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// rulePrefix before a rule's name matches that rule and nothing else.
const rulePrefix = "rule:"

// entryFilter runs a query over entries, in their order. For speed, the
// wording of their reasons is matched once for each set of rules.
type entryFilter struct {
	screen.Query
	review *prune.Review
	terms  []term
	sets   map[ruleKey]*ruleMatch

	group prune.Group
	tag   string
	name  []byte // namespace/stream:tag of the last entry
}

// term is one word of the query.
type term struct {
	word     []byte
	inName   bool
	isDigest bool
	// entries are those of the images that the word names, and of the indexes above them.
	entries []prune.Entry
}

type ruleKey struct {
	rules   prune.RuleSet
	verdict model.Verdict
}

type ruleMatch struct {
	terms            []bool
	hasUsers, pinned bool
}

func newEntryFilter(review *prune.Review, filter string) *entryFilter {
	f := &entryFilter{Query: screen.ParseQuery(filter), review: review}
	f.Words = splitPullSpecs(f.Words)
	for _, word := range f.Words {
		t := term{word: []byte(word)}
		if target, err := model.ParseTarget(word); err == nil && target.Digest != "" {
			t.isDigest, t.entries = true, review.Find(target)
		}
		f.terms = append(f.terms, t)
	}
	return f
}

// fork returns a filter for one goroutine to run.
func (f *entryFilter) fork() *entryFilter {
	return &entryFilter{Query: f.Query, review: f.review, terms: slices.Clone(f.terms), sets: map[ruleKey]*ruleMatch{}}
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
	return f.Matches(func(i int) bool {
		t := &f.terms[i]
		if _, serves := slices.BinarySearch(t.entries, e); t.inName || serves {
			return true
		}
		if imageIsGone := row.Size == 0; t.isDigest && imageIsGone && row.Digest.HasPrefix(f.Words[i]) {
			return true
		}
		set := f.matchRules(e, row.Verdict)
		return set.terms[i] || set.hasUsers && f.namesUser(e, f.Words[i]) || set.pinned && f.inPinReason(e, f.Words[i])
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
	key := ruleKey{f.review.Rules(e), verdict}
	if match := f.sets[key]; match != nil {
		return match
	}
	match, words := &ruleMatch{}, []string{"", verdict.String()}
	for _, reason := range f.review.Reasons(e) {
		if reason.Rule == model.RuleListed || reason.Rule == model.RuleRecord {
			continue // the first is no part of the set, and the second is not shown
		}
		words = append(words, string(reason.Rule), text.Label(reason.Rule))
		if len(reason.UsedBy) == 0 && reason.Detail == "" {
			words = append(words, text.Reason(reason))
		}
		match.hasUsers = match.hasUsers || len(reason.UsedBy) > 0
		match.pinned = match.pinned || reason.Rule == model.RulePinned
		if reason.Rule == model.RuleInUse {
			words = append(words, "used by")
		}
	}
	all, rules := strings.ToLower(strings.Join(words, " ")), slices.Collect(key.rules.All())
	for _, word := range f.Words {
		rule, exact := strings.CutPrefix(word, rulePrefix)
		match.terms = append(match.terms, strings.Contains(all, " "+word) || exact && slices.Contains(rules, model.Rule(rule)))
	}
	f.sets[key] = match
	return match
}

func (f *entryFilter) namesUser(e prune.Entry, word string) bool {
	kind, name, qualified := strings.Cut(word, "/")
	for user := range f.review.Users(e) {
		if strings.EqualFold(user.Kind, kind) && strings.HasPrefix(user.Name, name) || !qualified && strings.Contains(user.Name, word) {
			return true
		}
	}
	return false
}

func (f *entryFilter) inPinReason(e prune.Entry, word string) bool {
	return slices.ContainsFunc(f.review.Reasons(e), func(r model.Reason) bool {
		return r.Rule == model.RulePinned && strings.Contains(strings.ToLower(r.Detail), word)
	})
}
