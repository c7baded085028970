package prune

import (
	"cmp"
	"slices"
	"strings"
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
	all := make([]retention, len(r.tags))
	for i := range r.streams {
		r.planStream(all, &r.streams[i])
	}
	return all
}

// planStream fills in the retention of one stream's tags.
func (r *Review) planStream(all []retention, s *stream) {
	var rules []*model.TagRule
	for i := range r.policy.Rules {
		if rule := &r.policy.Rules[i]; rule.MatchesStream(s.Name) {
			rules = append(rules, rule)
		}
	}
	ranked := map[*model.TagRule][]*tag{}
	for i := range s.tags {
		t := &s.tags[i]
		all[t.id] = r.retentionOf(t, rules)
		if rule := all[t.id].rule; rule != nil && t.signs.IsZero() && !all[t.id].undated {
			ranked[rule] = append(ranked[rule], t)
		}
	}
	for rule, tags := range ranked {
		rank(all, rule, tags)
	}
	for i := range s.tags {
		all[s.tags[i].id].followPolicy()
	}
}

func (r *Review) retentionOf(t *tag, rules []*model.TagRule) retention {
	kept := retention{keepRevisions: r.policy.KeepTagRevisions}
	if len(t.Revisions) == 0 {
		return kept
	}
	signsKnownImage := !t.signs.IsZero() && len(r.signed[t.id]) > 0
	kept.followsImage = signsKnownImage && slices.ContainsFunc(rules, (*model.TagRule).RemovesTags)
	first := slices.IndexFunc(rules, func(rule *model.TagRule) bool { return rule.MatchesTag(t.Name) })
	if first < 0 {
		return kept
	}
	rule := rules[first]
	if rule.KeepTagRevisions != nil {
		kept.keepRevisions, kept.revisionsRule = *rule.KeepTagRevisions, rule
	}
	if rule.RemovesTags() && !signsKnownImage {
		kept.rule, kept.undated = rule, t.Age == model.AgeUnknown
		kept.young = rule.KeepTagsYoungerThan != nil && r.age(t.Revisions[0].Created) < time.Duration(*rule.KeepTagsYoungerThan)
	}
	return kept
}

// rank numbers the tags from the newest. Of two as old, the later name wins.
func rank(all []retention, rule *model.TagRule, tags []*tag) {
	slices.SortFunc(tags, func(a, b *tag) int {
		if order := b.Revisions[0].Created.Compare(a.Revisions[0].Created); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(len(b.Name), len(a.Name)), strings.Compare(b.Name, a.Name))
	})
	for i, t := range tags {
		all[t.id].rank = i + 1
		if i > 0 && unordered(tags[i-1], t) {
			all[t.id].rank = all[tags[i-1].id].rank
		}
		all[t.id].amongNewest = rule.KeepTags != nil && all[t.id].rank <= *rule.KeepTags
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
