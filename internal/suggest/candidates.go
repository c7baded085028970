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
	namespace prune.Group
	streams   []model.StreamName
	sizes     []familySize // by stream
	// rule has no limit yet.
	rule model.TagRule
}

type familySize struct {
	tags  int
	bytes int64
}

// estimate is about what keeping that many tags frees. It only orders the candidates.
func (c *candidate) estimate(keep int) (bytes int64) {
	for _, size := range c.sizes {
		bytes += size.bytes / int64(size.tags) * int64(max(0, size.tags-keep))
	}
	return bytes
}

// candidatesIn returns the families in the streams of one namespace that are
// large enough for a limit to remove a tag.
func candidatesIn(namespace prune.Group, streams []stream) (candidates []*candidate) {
	byTemplate := map[string]*candidate{}
	for _, s := range streams {
		for _, t := range s.tags {
			if !s.inScope || !t.kind.MachineMade() || s.ruleOf(t) != nil {
				continue
			}
			c := byTemplate[t.template]
			if c == nil {
				c = &candidate{shape: t.shape, namespace: namespace}
				byTemplate[t.template], candidates = c, append(candidates, c)
			}
			if len(c.streams) == 0 || c.streams[len(c.streams)-1] != s.name {
				c.streams, c.sizes = append(c.streams, s.name), append(c.sizes, familySize{})
			}
			size := &c.sizes[len(c.sizes)-1]
			size.tags, size.bytes = size.tags+1, size.bytes+t.bytes
		}
	}
	fewest := slices.Min(keepLadder)
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool {
		return !slices.ContainsFunc(c.sizes, func(size familySize) bool { return size.tags > fewest })
	})
	for _, c := range candidates {
		c.rule = model.TagRule{Streams: c.streamPatterns(streams), Tags: Patterns(c.template)}
	}
	return candidates
}

func (c *candidate) way(keep int) Way {
	rule := c.rule
	rule.KeepTags = &keep
	return Way{Rule: &rule}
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
