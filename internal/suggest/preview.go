package suggest

import (
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// examples is how many names a Reach gives.
const examples = 5

// Preview returns what a rule would add to a review, at a position among its policy's rules.
func Preview(review *prune.Review, position int, rule model.TagRule) Gain {
	t, policy := review.Trial(), review.Policy()
	rules := slices.Insert(slices.Clone(policy.Rules), position, rule)
	return gainOf(t, func() { followIn(t, coveredBy(review, rule), rules, policy.KeepTagRevisions) })
}

func followIn(t *prune.Trial, streams []prune.Group, rules []model.TagRule, keepTagRevisions int) {
	for _, g := range streams {
		t.Follow(g, rules, keepTagRevisions)
	}
}

func coveredBy(review *prune.Review, rule model.TagRule) []prune.Group {
	return slices.DeleteFunc(streamsOf(review, prune.Cluster), func(g prune.Group) bool {
		return !rule.MatchesStream(review.Row(review.Group(g).First).Stream)
	})
}

// Reach is the tags that a rule matches.
type Reach struct {
	// Tags follow the rule. Needed are those of them that stay whatever it says.
	Tags, Streams, Needed int
	// Shielded follow an earlier rule.
	Shielded int
	// HandNamed counts those of Tags that are releases or have a name such as
	// latest, and HandNames gives a few. Examples gives a few of the rest.
	HandNamed           int
	HandNames, Examples []string
}

// ReachOf returns what a rule matches, after the rules that come before it.
func ReachOf(review *prune.Review, before []model.TagRule, rule model.TagRule) (reach Reach) {
	for _, g := range coveredBy(review, rule) {
		s, found := stream{name: review.Row(review.Group(g).First).Stream}, reach.Tags
		for _, earlier := range before {
			if earlier.MatchesStream(s.name) {
				s.rules = append(s.rules, earlier)
			}
		}
		for _, t := range tagsOf(review, g) {
			switch {
			case t.kind == Signature || !rule.MatchesTag(t.name):
			case s.ruleOf(t) != nil:
				reach.Shielded++
			default:
				reach.add(s.name, t)
			}
		}
		if reach.Tags > found {
			reach.Streams++
		}
	}
	return reach
}

func (r *Reach) add(stream model.StreamName, t tag) {
	r.Tags++
	if t.needed {
		r.Needed++
	}
	names := &r.Examples
	if t.kind == Named || t.kind == Release {
		r.HandNamed++
		names = &r.HandNames
	}
	if len(*names) < examples {
		*names = append(*names, stream.String()+":"+t.name)
	}
}

// MeasureRules returns what each rule of the review's policy adds to those before it.
func MeasureRules(review *prune.Review) (gains []Gain) {
	t, policy := review.Trial(), review.Policy()
	rules := make([]model.TagRule, len(policy.Rules))
	for i, rule := range policy.Rules {
		rules[i] = model.TagRule{Streams: rule.Streams, Tags: rule.Tags}
	}
	t.Follow(prune.Cluster, rules, policy.KeepTagRevisions)
	for i, rule := range policy.Rules {
		rules[i] = rule
		gains = append(gains, gainOf(t, func() { followIn(t, coveredBy(review, rule), rules, policy.KeepTagRevisions) }))
	}
	return gains
}
