package policy

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// basisOf records which parts of a policy come from a file.
func basisOf(file File, policy model.Policy) *model.PolicyBasis {
	basis := &model.PolicyBasis{KeepTagRevisions: file.KeepTagRevisions, KeepYoungerThan: file.KeepYoungerThan}
	if !policy.OverSizeLimit {
		basis.Rules = len(file.Rules)
	}
	return basis
}

// guessBasis is for a plan that records none. Every setting of the file counts
// as written since. So does the loss of any rule, but for a last one that the
// command line can have made.
func guessBasis(policy model.Policy, file File) *model.PolicyBasis {
	basis := &model.PolicyBasis{Rules: len(policy.Rules)}
	if basis.Rules == 0 {
		return basis
	}
	last := policy.Rules[basis.Rules-1]
	fromFlags := len(last.Tags) > 0 && len(last.Streams) == 0 && last.KeepTagRevisions == nil && last.RemovesTags()
	inFile := slices.ContainsFunc(file.Rules, func(rule model.TagRule) bool { return slices.Equal(rule.Tags, last.Tags) })
	if fromFlags && !inFile {
		basis.Rules--
	}
	return basis
}

// follow carries into a policy the edits that its file has had since its Basis.
func (f Flags) follow(policy model.Policy, now File) model.Policy {
	revisions, age := f.settings(*policy.Basis, now)
	policy.KeepTagRevisions, policy.KeepYoungerThan = revisions.afterEdit(policy.KeepTagRevisions), age.afterEdit(policy.KeepYoungerThan)
	if !policy.OverSizeLimit {
		// Someone may have edited the rules of a saved plan.
		fromFile := min(max(policy.Basis.Rules, 0), len(policy.Rules))
		policy.Rules = slices.Concat(now.Rules, policy.Rules[fromFile:])
	}
	policy.IgnoreTeamPins = now.IgnoreTeamPins
	policy.Basis = basisOf(now, policy)
	return policy
}
