package prune

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// retention is what the policy says about one tag.
type retention struct {
	rule          *model.TagRule // nil unless it removes whole tags
	keepRevisions int
	revisionsRule *model.TagRule // nil unless it sets keepRevisions
	rank          int            // from 1, among the stream's tags under the same rule
	// amongNewest and young are the two grounds on which the rule keeps the tag.
	amongNewest, young bool
	// undated is set for a tag of unknown age, which takes no place among the newest.
	undated bool
	// due is set when the rule has no ground to keep it.
	due bool
	// goesWhole is set when all its revisions are meant to go together.
	goesWhole bool
	// followsImage is set for a signature that goes when its image does.
	followsImage bool
}

func (r *Review) planRetention() []retention {
	all, patterns := make([]retention, len(r.tags)), compiledGlobs{}
	for i := range r.streams {
		r.planStream(all, &r.streams[i], patterns)
	}
	return all
}

// planStream fills in the retention of one stream's tags.
func (r *Review) planStream(all []retention, s *stream, patterns compiledGlobs) {
	var rules []compiledRule
	for i := range r.policy.Rules {
		if rule := &r.policy.Rules[i]; rule.MatchesStream(s.Name) {
			rules = append(rules, patterns.compile(rule))
		}
	}
	for i := range s.tags {
		all[s.tags[i].id] = retention{keepRevisions: r.policy.KeepTagRevisions}
	}
	if len(rules) == 0 {
		return
	}
	for i, name := range s.tagNames() {
		if t := &s.tags[i]; t.revisions > 0 {
			r.planTag(&all[t.id], t, name, rules)
		}
	}
	for _, rule := range rules {
		if rule.RemovesTags() {
			rank(all, rule.TagRule, s.newestFirst())
		}
	}
	for i := range s.tags {
		all[s.tags[i].id].followPolicy()
	}
}

// planTag fills in all that does not depend on the stream's other tags.
func (r *Review) planTag(kept *retention, t *tag, name string, rules []compiledRule) {
	signsKnownImage := !t.signs.IsZero() && len(r.signed[t.id]) > 0
	kept.followsImage = signsKnownImage && slices.ContainsFunc(rules, compiledRule.RemovesTags)
	rule := firstMatching(rules, name)
	if rule == nil {
		return
	}
	if rule.KeepTagRevisions != nil {
		kept.keepRevisions, kept.revisionsRule = *rule.KeepTagRevisions, rule
	}
	if rule.RemovesTags() && !signsKnownImage {
		kept.rule, kept.undated = rule, t.ageSource == model.AgeUnknown
		kept.young = rule.KeepTagsYoungerThan != nil && r.age(t.Revisions[0].Created) < time.Duration(*rule.KeepTagsYoungerThan)
	}
}

// scope is why the policy leaves a stream alone, if it does.
type scope struct {
	otherNamespace, notIncluded bool
	excludedBy                  model.Glob
}

// planScopes gives a scope to each group that is a stream.
func (r *Review) planScopes() []scope {
	scopes := make([]scope, len(r.groups))
	for g := range r.groups {
		group := &r.groups[g]
		if len(group.children) > 0 || group.first == group.end {
			continue
		}
		name := r.identify(group.first).stream
		matches := func(pattern model.Glob) bool { return pattern.MatchStream(name) }
		scopes[g].otherNamespace = r.policy.Namespace != "" && (name.Namespace != r.policy.Namespace || int(group.first) >= r.revisions)
		scopes[g].notIncluded = len(r.policy.Include) > 0 && !slices.ContainsFunc(r.policy.Include, matches)
		if i := slices.IndexFunc(r.policy.Exclude, matches); i >= 0 {
			scopes[g].excludedBy = r.policy.Exclude[i]
		}
	}
	return scopes
}
