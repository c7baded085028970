package suggest

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// stream is a stream with its tags sorted into families.
type stream struct {
	group prune.Group
	name  model.StreamName
	tags  []tag
	// rules are those of the policy that cover it.
	rules   []model.TagRule
	inScope bool
}

func readStreams(review *prune.Review, g prune.Group) (streams []stream) {
	for _, group := range streamsOf(review, g) {
		first := review.Group(group).First
		s := stream{group: group, name: review.Row(first).Stream, tags: tagsOf(review, group), inScope: true}
		for rule := range review.Rules(first).All() {
			s.inScope = s.inScope && rule != model.RuleInclude && rule != model.RuleExclude && rule != model.RuleNamespace
		}
		for _, rule := range review.Policy().Rules {
			if rule.MatchesStream(s.name) {
				s.rules = append(s.rules, rule)
			}
		}
		streams = append(streams, s)
	}
	return streams
}

// ruleOf returns the rule that a tag follows already, or nil.
func (s stream) ruleOf(t tag) *model.TagRule {
	if i := slices.IndexFunc(s.rules, func(rule model.TagRule) bool { return rule.MatchesTag(t.name) }); i >= 0 {
		return &s.rules[i]
	}
	return nil
}

// candidate is a family of machine-made tags in one namespace.
type candidate struct {
	shape
	streams []model.StreamName
	// largest is the most tags that one of the streams has of it.
	largest int
}

// candidateRules returns a rule, with no limit yet, for each family in the
// streams of one namespace that is large enough for a limit to remove a tag.
func candidateRules(streams []stream) (rules []model.TagRule) {
	var candidates []*candidate
	byTemplate := map[string]*candidate{}
	for _, s := range streams {
		counts := map[string]int{}
		for _, t := range s.tags {
			if !s.inScope || !t.kind.MachineMade() || s.ruleOf(t) != nil {
				continue
			}
			c := byTemplate[t.template]
			if c == nil {
				c = &candidate{shape: t.shape}
				byTemplate[t.template], candidates = c, append(candidates, c)
			}
			if counts[t.template]++; counts[t.template] == 1 {
				c.streams = append(c.streams, s.name)
			}
			c.largest = max(c.largest, counts[t.template])
		}
	}
	for _, c := range candidates {
		if c.largest > slices.Min(KeepLadder()) {
			rules = append(rules, model.TagRule{Streams: c.streamPatterns(streams), Tags: Patterns(c.template)})
		}
	}
	return rules
}

// streamPatterns covers the whole namespace, with its later streams, if several
// have the family and its names cannot be another stream's releases.
func (c *candidate) streamPatterns(all []stream) (patterns []model.Glob) {
	whole := model.Glob(c.streams[0].Namespace + "/*")
	// Digits alone fit a bare hash too, but hardly one of seven.
	ambiguous := c.kind == Number || c.kind == Date || c.version != "" || strings.HasPrefix(c.template, "<hex8>")
	if len(c.streams) > 1 && !ambiguous &&
		!slices.ContainsFunc(all, func(s stream) bool { return !s.inScope }) &&
		!slices.ContainsFunc(c.streams, func(name model.StreamName) bool { return !whole.MatchStream(name) }) {
		return []model.Glob{whole}
	}
	for _, name := range c.streams {
		patterns = append(patterns, model.Glob(name.String()))
	}
	return patterns
}
