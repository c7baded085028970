package policy

import (
	"reflect"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// laterPolicy is a policy that came after an approval.
type laterPolicy struct {
	policy model.Policy
	// source names who says so, as in "policy.yaml".
	source string
}

func (l laterPolicy) differsFrom(policy model.Policy) bool {
	return !reflect.DeepEqual(retention(policy), retention(l.policy))
}

// approvedEntries is the entries of a snapshot that may go, and the policy that the
// approver saw.
type approvedEntries struct {
	snapshot *model.Snapshot
	policy   model.Policy
	entries  []prune.Entry
}

func approvedIn(review *prune.Review, policy model.Policy, mayGo func(prune.Row) bool) approvedEntries {
	a := approvedEntries{snapshot: review.Snapshot(), policy: policy}
	for e := range prune.Entry(review.Len()) {
		if mayGo(review.Row(e)) {
			a.entries = append(a.entries, e)
		}
	}
	return a
}

// newlyKept pins each entry that a later policy keeps for a reason that the
// approver did not see. What was marked by hand, or has only moved up, still
// goes unless the setting that keeps it was raised.
func (a approvedEntries) newlyKept(policies []laterPolicy) (pins []model.Pin) {
	var old *prune.Review
	for _, l := range policies {
		if len(a.entries) == 0 || !l.differsFrom(a.policy) {
			continue
		}
		if old == nil {
			old = prune.New(a.snapshot, retention(a.policy))
		}
		next := old.WithPolicy(retention(l.policy))
		for _, e := range a.entries {
			row := next.Row(e)
			if row.Verdict == model.VerdictDelete {
				continue
			}
			if old.Row(e).Verdict == model.VerdictDelete || hasNewReason(old.Reasons(e), next.Reasons(e)) {
				pins = append(pins, model.Pin{Ref: text.PinRef(row.Stream, row.Tag, row.Digest), Reason: l.source + " has come to keep it"})
			}
		}
	}
	return pins
}

// retention is the part of a policy that two are compared by.
func retention(policy model.Policy) model.Policy {
	policy = withSource(policy, "")
	policy.Pins, policy.Basis, policy.Trash = nil, nil, 0
	if len(policy.Rules) == 0 {
		policy.Rules = nil
	}
	return policy
}

var limitRules = []model.Rule{
	model.RuleKeepTagRevisions, model.RuleKeepYoungerThan, model.RuleYoungStream, model.RuleKeepTags, model.RuleKeepYoungTags,
}

// hasNewReason reports whether a count or an age keeps an entry that did not
// before, or is larger than before.
func hasNewReason(before, now []model.Reason) bool {
	return slices.ContainsFunc(now, func(reason model.Reason) bool {
		seen := func(old model.Reason) bool {
			return old.Rule == reason.Rule && old.Limit >= reason.Limit && old.MaxAge >= reason.MaxAge
		}
		return slices.Contains(limitRules, reason.Rule) && !slices.ContainsFunc(before, seen)
	})
}
