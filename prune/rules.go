package prune

import (
	"iter"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// rule is one row of the table that gives the verdict, the reasons and the
// explain view.
type rule struct {
	name    model.Rule
	effect  model.Effect
	applies func(*subject) bool
	// facts fills in the reason; nil when the name says it all.
	facts func(*subject) model.Reason
	// asked tells when the explain view lists the rule though it does not apply.
	asked func(*subject) bool
}

// rules all run for every entry, so that each reason can be shown. The first
// that applies is the one that the kept bytes count for.
var rules = []rule{
	{model.RuleInUse, model.Locks, func(s *subject) bool { return s.held[model.InUse] }, usersOf(model.InUse), always},
	{model.RulePointedAt, model.Locks, func(s *subject) bool { return len(s.pointers) > 0 && s.firstKept(s.pointers[s.e]) != none }, pointerFacts, nil},
	{model.RulePinned, model.Locks, func(s *subject) bool { return len(s.pins) > 0 && s.pins[s.e] != nil }, pinFacts, nil},
	{model.RuleChanged, model.Locks, func(s *subject) bool { return s.approval != nil && s.change() != "" }, changeFacts, nil},
	{model.RuleNamespace, model.Locks, func(s *subject) bool { return s.scope.otherNamespace }, namespaceFacts, nil},
	{model.RuleInclude, model.Locks, func(s *subject) bool { return s.scope.notIncluded }, nil, nil},
	{model.RuleExclude, model.Locks, func(s *subject) bool { return s.scope.excludedBy != "" }, excludeFacts, nil},
	{model.RuleUntagOnly, model.Locks, func(s *subject) bool { return s.isUntagged() && s.policy.UntagOnly }, nil, nil},
	{model.RuleNotInDump, model.Locks, (*subject).outsideDump, nil, nil},
	{model.RuleNotInPlan, model.Locks, func(s *subject) bool { return s.approval != nil && s.grants[s.e] == nil }, nil, nil},

	{model.RuleMentioned, model.Keeps, func(s *subject) bool { return s.held[model.Mentioned] }, usersOf(model.Mentioned), nil},
	{model.RuleSignature, model.Keeps, func(s *subject) bool { return s.isNewest() && s.signedStays() }, signedFacts, nil},
	{model.RuleAlias, model.Keeps, func(s *subject) bool { return s.heldBack() && s.tag.aliased }, nil, nil},
	{model.RuleMissingRequest, model.Keeps, func(s *subject) bool { return s.heldBack() && len(s.tag.stream.missingRequests) > 0 }, requestFacts, nil},
	{model.RuleTagStays, model.Keeps, (*subject).olderStays, nil, nil},
	{model.RuleReferenceTag, model.Keeps, (*subject).isReferenceTag, nil, nil},
	{model.RuleKeepTags, model.Keeps, func(s *subject) bool { return s.isNewest() && s.retention.amongNewest }, tagFacts, countsTags},
	{model.RuleKeepYoungTags, model.Keeps, func(s *subject) bool { return s.isNewest() && s.retention.young }, tagFacts, agesTags},
	{model.RuleKeepTagRevisions, model.Keeps, func(s *subject) bool { return s.byCount() && s.counted() && s.position < s.retention.keepRevisions }, positionFacts, countsRevisions},
	{model.RuleKeepYoungerThan, model.Keeps, func(s *subject) bool { return s.isYoung(s.age) }, ageFacts, func(s *subject) bool { return !s.policy.OverSizeLimit }},
	{model.RuleYoungStream, model.Keeps, func(s *subject) bool { return s.isRevision() && s.isYoung(s.Review.age(s.tag.stream.Created)) }, streamAgeFacts, (*subject).byCount},
	{model.RuleWithinSizeLimit, model.Keeps, func(s *subject) bool { return s.bySize() && s.counted() && !s.overSize() }, sizeFacts, nil},
	{model.RuleImportedAgain, model.Keeps, func(s *subject) bool { return s.isNewest() && s.tag.Spec.Imports() && !s.expired }, importFacts, nil},
	{model.RuleBeingPushed, model.Keeps, func(s *subject) bool { return s.isUntagged() && s.age < s.pushGrace() }, graceFacts, nil},
	{model.RuleImported, model.Keeps, func(s *subject) bool { return s.isUntagged() && s.policy.KeepImported && !s.image.Managed }, nil, nil},

	{model.RuleMissingImage, model.Deletes, func(s *subject) bool { return s.image == nil && !s.isReferenceTag() }, nil, nil},
	{model.RuleSignedGoes, model.Deletes, func(s *subject) bool { return s.signedGoes }, signedFacts, nil},
	{model.RulePruneTags, model.Deletes, func(s *subject) bool { return s.expired && !s.signedGoes }, tagFacts, nil},
	{model.RuleOldRevision, model.Deletes, func(s *subject) bool { return s.byCount() && s.counted() && s.position >= s.retention.keepRevisions }, positionFacts, nil},
	{model.RuleOverSizeLimit, model.Deletes, func(s *subject) bool { return s.bySize() && s.counted() && s.overSize() }, sizeFacts, nil},
	{model.RuleUntagged, model.Deletes, (*subject).isUntagged, nil, nil},
	{model.RuleInPlan, model.Deletes, func(s *subject) bool { return s.approval != nil && s.grants[s.e] != nil }, nil, nil},

	{model.RuleKeptByUser, model.Informs, func(s *subject) bool { return s.toggles[s.e].keeps() }, nil, nil},
	{model.RuleMarkedByUser, model.Informs, func(s *subject) bool { return s.toggles[s.e] == deleteToggle }, nil, nil},
	{model.RuleRecord, model.Informs, func(s *subject) bool { return s.held[model.Record] }, usersOf(model.Record), nil},
}

func always(*subject) bool            { return true }
func countsRevisions(s *subject) bool { return s.byCount() && s.counted() }
func countsTags(s *subject) bool {
	return s.isNewest() && s.retention.rank > 0 && s.retention.rule.KeepTags != nil
}

func agesTags(s *subject) bool {
	return s.isNewest() && s.retention.rule != nil && s.retention.rule.KeepTagsYoungerThan != nil
}

// RuleSet is a set of rules. It is comparable, so it can key a cache.
type RuleSet uint64

// All yields the rules in the set, strongest first.
func (set RuleSet) All() iter.Seq[model.Rule] {
	return func(yield func(model.Rule) bool) {
		for i := range rules {
			if set&(1<<i) != 0 && !yield(rules[i].name) {
				return
			}
		}
	}
}

func setWhere(in func(rule) bool) (set RuleSet) {
	for i, r := range rules {
		if in(r) {
			set |= 1 << i
		}
	}
	return set
}

func setOf(names ...model.Rule) RuleSet {
	return setWhere(func(r rule) bool { return slices.Contains(names, r.name) })
}

var (
	locking  = setWhere(func(r rule) bool { return r.effect == model.Locks })
	keeping  = setWhere(func(r rule) bool { return r.effect == model.Keeps })
	deleting = setWhere(func(r rule) bool { return r.effect == model.Deletes })

	inUse     = setOf(model.RuleInUse, model.RulePointedAt)
	pinned    = setOf(model.RulePinned)
	mentioned = setOf(model.RuleMentioned)
	untagOnly = setOf(model.RuleUntagOnly)
)

func (s *subject) applying() (set RuleSet) {
	for i := range rules {
		if rules[i].applies(s) {
			set |= 1 << i
		}
	}
	return set
}

// locked reports whether e stays whatever the user says.
func (r *Review) locked(e Entry) bool {
	return r.rules[e]&locking != 0 || r.approval != nil && r.newGuards(e) != 0
}

// policyDeletes is the verdict before any toggle. With no rule at all, it keeps.
// Under an approval, the plan stands in for the policy.
func (r *Review) policyDeletes(e Entry) bool {
	return r.approval != nil || r.rules[e]&keeping == 0 && r.rules[e]&deleting != 0
}

// goes gives the verdict: a lock, then the user's word, then the policy.
func (r *Review) goes(e Entry) bool {
	switch {
	case r.locked(e):
		return false
	case r.toggles[e] != noToggle:
		return r.toggles[e] == deleteToggle
	}
	return r.policyDeletes(e)
}
