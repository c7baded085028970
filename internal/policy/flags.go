package policy

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
)

// Flags is what the command line says. A nil setting is one that was not given.
type Flags struct {
	KeepTagRevisions *int
	KeepYoungerThan  *model.Duration
	Trash            *model.Duration
	// Tags is a rule that removes whole tags. With no patterns, it only raises
	// the limits of a saved plan's rules.
	Tags model.TagRule
	// Scope holds the switches and the streams. Its other fields are not read.
	Scope model.Policy
	// PrunesNothing is a quirk of oc, for a size limit that is switched off by
	// name. A script that moves here must not start deleting.
	PrunesNothing bool
}

// CheckAgainst refuses flags that would do nothing to a plan with this policy.
func (f Flags) CheckAgainst(signed model.Policy) error {
	limitsTags := f.Tags.KeepTags != nil || f.Tags.KeepTagsYoungerThan != nil
	switch {
	case signed.OverSizeLimit && len(f.Insisted()) > 0:
		return fault.PlanBySize.Errorf("the plan was made with a size limit, which counts neither revisions nor age")
	case limitsTags && !slices.ContainsFunc(signed.Rules, model.TagRule.RemovesTags):
		return fault.PlanKeepsTags.Errorf("the plan has no rule that removes tags")
	}
	return nil
}

// Insisted returns the rules whose flags were given, which keep whatever a saved plan says.
func (f Flags) Insisted() (rules []model.Rule) {
	if f.KeepTagRevisions != nil {
		rules = append(rules, model.RuleKeepTagRevisions)
	}
	if f.KeepYoungerThan != nil {
		rules = append(rules, model.RuleKeepYoungerThan, model.RuleYoungStream)
	}
	return rules
}

// Over returns the policy with the flags that can protect.
func (f Flags) Over(policy model.Policy) model.Policy {
	policy.KeepTagRevisions = valueOr(f.KeepTagRevisions, policy.KeepTagRevisions)
	policy.KeepYoungerThan = valueOr(f.KeepYoungerThan, policy.KeepYoungerThan)
	policy.Trash = max(policy.Trash, valueOr(f.Trash, 0))
	policy.Namespace = cmp.Or(f.Scope.Namespace, policy.Namespace)
	if len(f.Scope.Include) > 0 {
		policy.Include = f.Scope.Include
	}
	policy.Exclude = slices.Concat(policy.Exclude, f.Scope.Exclude)
	if f.PrunesNothing {
		policy.Exclude = append(policy.Exclude, "*")
	}
	policy.KeepImported = policy.KeepImported || f.Scope.KeepImported
	policy.KeepBlobs = policy.KeepBlobs || f.Scope.KeepBlobs
	policy.UntagOnly = policy.UntagOnly || f.Scope.UntagOnly
	policy.IgnoreInvalidRefs = policy.IgnoreInvalidRefs || f.Scope.IgnoreInvalidRefs
	return policy
}

// overFile lays the flags over a file, and the file over the defaults.
func (f Flags) overFile(file File) model.Policy {
	policy := model.DefaultPolicy()
	policy.KeepTagRevisions = valueOr(file.KeepTagRevisions, policy.KeepTagRevisions)
	policy.KeepYoungerThan = valueOr(file.KeepYoungerThan, policy.KeepYoungerThan)
	policy.Trash = valueOr(f.Trash, file.Trash)
	policy.OverSizeLimit, policy.IgnoreTeamPins = f.Scope.OverSizeLimit, file.IgnoreTeamPins
	if !policy.OverSizeLimit {
		policy.Rules = slices.Clone(file.Rules)
	}
	if len(f.Tags.Tags) > 0 {
		// It comes last, so that a rule of the file can shield a stream from it.
		policy.Rules = append(policy.Rules, f.Tags)
	}
	return f.Over(policy)
}

// raiseTags makes each rule that removes tags keep at least what the flags say.
func (f Flags) raiseTags(policy model.Policy) model.Policy {
	policy.Rules = slices.Clone(policy.Rules)
	for i, rule := range policy.Rules {
		if rule.RemovesTags() {
			policy.Rules[i].KeepTags = larger(rule.KeepTags, f.Tags.KeepTags)
			policy.Rules[i].KeepTagsYoungerThan = larger(rule.KeepTagsYoungerThan, f.Tags.KeepTagsYoungerThan)
		}
	}
	return policy
}
