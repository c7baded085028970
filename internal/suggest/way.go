package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// Way is one change to a policy that frees more.
type Way struct {
	// Rule is a new rule. If it is nil, the way keeps only KeepTagRevisions of each tag.
	Rule             *model.TagRule
	KeepTagRevisions int
	Picked           bool
	Gain
}

// Gain is what a change adds to a plan.
type Gain struct {
	Bytes           int64
	Tags, Revisions int
}

func (w Way) String() string {
	if w.Rule == nil {
		return "every tag: keep " + text.Count(w.KeepTagRevisions, "revision")
	}
	return Describe(*w.Rule)
}

// Describe words a rule in one line, as in "ci/*  pr-<n>: keep the newest 25".
func Describe(rule model.TagRule) string {
	streams := text.Some(seq.MapSlice(rule.Streams, func(g model.Glob) string { return string(g) }), 2)
	return cmp.Or(streams, "every stream") + "  " + cmp.Or(text.Some(Templates(rule.Tags), 3), "every tag") + ": keep " + Keeps(rule)
}

// Keeps words which of its tags a rule keeps.
func Keeps(rule model.TagRule) string {
	var kept []string
	if rule.KeepTags != nil {
		kept = append(kept, fmt.Sprint("the newest ", *rule.KeepTags))
	}
	if rule.KeepTagsYoungerThan != nil {
		kept = append(kept, "those under "+rule.KeepTagsYoungerThan.String()+" old")
	}
	keeps := cmp.Or(strings.Join(kept, " and "), "them all")
	if rule.KeepTagRevisions != nil {
		keeps += ", with " + text.Count(*rule.KeepTagRevisions, "revision") + " each"
	}
	return keeps
}

// Apply returns the policy with the ways that are picked. New rules go after
// those of the policy's file, and before the one that flags make.
func Apply(policy model.Policy, ways []Way) model.Policy {
	for _, way := range ways {
		if way.Picked && way.Rule == nil {
			policy.KeepTagRevisions = way.KeepTagRevisions
		}
	}
	policy.Rules = withRules(policy, PickedRules(ways))
	return policy
}

// PickedRules returns the new rules of the ways that are picked.
func PickedRules(ways []Way) (rules []model.TagRule) {
	for _, way := range ways {
		if way.Picked && way.Rule != nil {
			rule := *way.Rule
			rule.Source = model.Unsaved
			rules = append(rules, rule)
		}
	}
	return rules
}

// Total adds up the ways that are picked.
func Total(ways []Way) (bytes int64) {
	for _, way := range ways {
		if way.Picked {
			bytes += way.Bytes
		}
	}
	return bytes
}

// FileRules is how many of a policy's rules, from the first, are its file's.
func FileRules(policy model.Policy) int {
	if policy.Basis == nil {
		return 0
	}
	return min(policy.Basis.Rules, len(policy.Rules))
}

func withRules(policy model.Policy, added []model.TagRule) []model.TagRule {
	own := FileRules(policy)
	return slices.Concat(policy.Rules[:own], added, policy.Rules[own:])
}
