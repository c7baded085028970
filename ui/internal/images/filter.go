package images

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// rulePrefix before a rule's name matches that rule and nothing else.
const rulePrefix = "rule:"

// onlyMarked matches the rows that are deleted, and no name.
const onlyMarked = "is:deleted"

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
	// inLabels is nil unless the word may be a commit or a source.
	inLabels func(model.Provenance) bool
}

type ruleKey struct {
	rules   prune.RuleSet
	verdict model.Verdict
	current bool // a tag's current image has a wording of its own
	idle    bool
}

type ruleMatch struct {
	terms            []bool
	hasUsers, pinned bool
}

func newEntryFilter(review *prune.Review, filter string) *entryFilter {
	f := &entryFilter{Query: screen.ParseQuery(splitPullSpecs(filter)), review: review}
	for _, word := range f.Words {
		t := term{word: []byte(word), inLabels: labelMatcher(word)}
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

// namesImage reports whether the filter asks for a digest, which is looked for
// everywhere. A few digits are more likely a part of a tag.
func (f *entryFilter) namesImage() bool {
	const fewestDigits = 7
	for i, t := range f.terms {
		if f.Requires(i) && len(t.entries) > 0 && len(t.word) >= fewestDigits {
			return true
		}
	}
	return false
}

// pullSpec matches host/namespace/stream, and what follows it, as a word.
var pullSpec = regexp.MustCompile(`^(!?)(?:[^/@]+/([^/@]+/[^/@]+)|([^@]*))(?:@(.*))?$`)

// splitPullSpecs lets a pasted host/namespace/stream@digest match.
func splitPullSpecs(filter string) string {
	var words []string
	for word := range strings.FieldsSeq(filter) {
		if strings.HasPrefix(strings.TrimPrefix(word, "!"), sourcePrefix) {
			words = append(words, word)
			continue
		}
		parts := pullSpec.FindStringSubmatch(word)
		not, name, digest := parts[1], parts[2]+parts[3], parts[4]
		if not != "" && digest != "" {
			name, digest = digest, ""
		}
		words = append(words, not+name, digest)
	}
	return strings.Join(words, " ")
}

func (f *entryFilter) passes(e prune.Entry, row *prune.Row) bool {
	if len(f.terms) == 0 {
		return true
	}
	if row.Group != f.group || row.Tag != f.tag {
		f.matchName(row)
	}
	if row.Age == model.AgeUnknown && f.Compares() {
		return false // so that marking all that is old leaves it out
	}
	age := f.review.Snapshot().Taken.Sub(row.Created)
	return f.MatchesMeasured(age, row.Size, func(i int) bool {
		t := &f.terms[i]
		if _, serves := slices.BinarySearch(t.entries, e); t.inName || serves {
			return true
		}
		if f.IsPattern(i) {
			return false
		}
		if t.inLabels != nil && t.inLabels(f.review.Provenance(e)) {
			return true
		}
		if imageIsGone := row.Size == 0; t.isDigest && imageIsGone && row.Digest.HasPrefix(f.Words[i]) {
			return true
		}
		set := f.matchRules(e, row)
		return set.terms[i] || set.hasUsers && f.namesUser(e, f.Words[i]) || set.pinned && f.inPinReason(e, f.Words[i])
	})
}

func (f *entryFilter) matchName(row *prune.Row) {
	f.group, f.tag = row.Group, row.Tag
	f.name = append(f.name[:0], row.Stream.Namespace...)
	if row.Stream.Name != "" {
		f.name = append(f.name, '/')
	}
	f.name = append(append(f.name, row.Stream.Name...), ':')
	f.name = append(f.name, strings.ToLower(row.Tag)...)
	for i := range f.terms {
		if f.IsPattern(i) {
			f.terms[i].inName = matchesPattern(model.Glob(f.Words[i]), row)
		} else {
			f.terms[i].inName = bytes.Contains(f.name, f.terms[i].word)
		}
	}
}

// matchesPattern takes a pattern for a tag, a stream, or stream:tag. A stream
// has its namespace if the pattern has a slash.
func matchesPattern(pattern model.Glob, row *prune.Row) bool {
	stream, tag := row.Stream.Name, strings.ToLower(row.Tag)
	if strings.Contains(string(pattern), "/") {
		stream = row.Stream.String()
	}
	if strings.Contains(string(pattern), ":") {
		return pattern.Match(stream + ":" + tag)
	}
	return pattern.Match(tag) || pattern.Match(stream)
}

// matchRules matches a word at the start of any word of a reason, since "old"
// should not find what "holds".
func (f *entryFilter) matchRules(e prune.Entry, row *prune.Row) *ruleMatch {
	key := ruleKey{f.review.Rules(e), row.Verdict, row.Position == 1, f.review.Idle(e)}
	if match := f.sets[key]; match != nil {
		return match
	}
	match, words := &ruleMatch{}, []string{"", row.Verdict.String()}
	for _, reason := range f.review.BriefReasons(e) {
		if reason.Rule == model.RuleListed || reason.Rule == model.RuleRecord {
			continue // the first is no part of the set, and the second is not shown
		}
		if reason.Rule == model.RulePruneTags {
			reason.Position = 0 // it differs among the entries of one set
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
	if key.idle {
		words = append(words, content.Idle)
	}
	if row.Verdict == model.VerdictDelete {
		words = append(words, onlyMarked)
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
	return slices.ContainsFunc(f.review.BriefReasons(e), func(r model.Reason) bool {
		return r.Rule == model.RulePinned && strings.Contains(strings.ToLower(r.Detail), word)
	})
}
