package prune

import (
	"iter"
	"math/bits"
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
	// shownIf tells when the explain view lists the rule though it does not apply.
	shownIf func(*subject) bool
}

// rules all run for every entry, so that each reason can be shown. The first
// that applies is the one that the kept bytes count for.
var rules = []rule{
	{name: model.RuleInUse, effect: model.Locks, facts: usersOf(model.InUse), shownIf: always, applies: func(s *subject) bool { return s.held[model.InUse] }},
	{name: model.RulePointedAt, effect: model.Locks, facts: pointerFacts, applies: func(s *subject) bool {
		return len(s.review.pointers) > 0 && s.review.firstKept(s.review.pointers[s.e]) != none
	}},
	{name: model.RulePinned, effect: model.Locks, facts: pinFacts, applies: func(s *subject) bool { return len(s.review.pins) > 0 && s.review.pins[s.e] != nil }},
	{name: model.RuleStateNamespace, effect: model.Locks, applies: (*subject).inStateNamespace},
	{name: model.RuleInTrash, effect: model.Locks, facts: trashFacts, applies: (*subject).waitsInTrash},
	{name: model.RuleChanged, effect: model.Locks, facts: differenceFacts, applies: func(s *subject) bool { return s.review.mode.difference(s) != "" }},
	{name: model.RuleNamespace, effect: model.Locks, facts: namespaceFacts, applies: func(s *subject) bool { return s.scope.otherNamespace }},
	{name: model.RuleInclude, effect: model.Locks, applies: func(s *subject) bool { return s.scope.notIncluded }},
	{name: model.RuleExclude, effect: model.Locks, facts: excludeFacts, applies: func(s *subject) bool { return s.scope.excludedBy != "" }},
	{name: model.RuleUntagOnly, effect: model.Locks, applies: func(s *subject) bool { return s.isUntagged() && s.review.policy.UntagOnly }},
	{name: model.RuleUnreadRepository, effect: model.Locks, facts: unreadFacts, applies: func(s *subject) bool { return s.unreadCause() != "" }},
	{name: model.RuleImmutable, effect: model.Locks, applies: func(s *subject) bool { return s.isNewest() && s.tag.Immutable }},
	{name: model.RuleOtherRepository, effect: model.Locks, facts: otherRepositoryFacts, applies: func(s *subject) bool { return s.otherRepository() != "" }},
	{name: model.RuleSharesManifest, effect: model.Locks, facts: sharerFacts, applies: never},
	{name: model.RuleNotInDump, effect: model.Locks, applies: (*subject).outsideDump},
	{name: model.RuleNotInPlan, effect: model.Locks, applies: func(s *subject) bool { return s.review.mode.planRule(s.e) == model.RuleNotInPlan }},

	{name: model.RuleMentioned, effect: model.Keeps, facts: usersOf(model.Mentioned), applies: func(s *subject) bool { return s.held[model.Mentioned] }},
	{name: model.RuleSignature, effect: model.Keeps, facts: signedFacts, applies: func(s *subject) bool { return s.isNewest() && s.signedStays() || s.referrerStays() }},
	{name: model.RuleAlias, effect: model.Keeps, applies: func(s *subject) bool { return s.goesOnlyWithTag() && s.tag.aliased }},
	{name: model.RuleMissingRequest, effect: model.Keeps, facts: requestFacts, applies: func(s *subject) bool { return s.goesOnlyWithTag() && s.streamLacksRequestedTag() }},
	{name: model.RuleTagStays, effect: model.Keeps, applies: (*subject).olderStays},
	{name: model.RuleReferenceTag, effect: model.Keeps, applies: (*subject).isReferenceTag},
	{name: model.RuleUnknownAge, effect: model.Keeps, applies: (*subject).ageUnknown},
	{name: model.RuleKeepTags, effect: model.Keeps, facts: tagFacts, shownIf: countsTags, applies: func(s *subject) bool { return s.isNewest() && s.retention.amongNewest }},
	{name: model.RuleKeepYoungTags, effect: model.Keeps, facts: tagFacts, shownIf: agesTags, applies: func(s *subject) bool { return s.isNewest() && s.retention.young }},
	{name: model.RuleKeepTagRevisions, effect: model.Keeps, facts: positionFacts, shownIf: countsRevisions, applies: func(s *subject) bool {
		return s.prunesByCount() && s.decidedAlone() && s.position < s.retention.keepRevisions
	}},
	{name: model.RuleKeepYoungerThan, effect: model.Keeps, facts: ageFacts, shownIf: func(s *subject) bool { return !s.review.policy.OverSizeLimit && s.ageSource() != model.AgeUnknown }, applies: func(s *subject) bool { return s.review.isYoung(s.age) && !s.followsSubject() && !s.isInTrash() }},
	{name: model.RuleYoungStream, effect: model.Keeps, facts: streamAgeFacts, shownIf: func(s *subject) bool { return s.prunesByCount() && s.review.registry == nil }, applies: func(s *subject) bool { return s.isRevision() && s.review.isYoung(s.review.age(s.tag.stream.Created)) }},
	{name: model.RuleWithinSizeLimit, effect: model.Keeps, facts: sizeFacts, applies: func(s *subject) bool { return s.prunesBySize() && s.decidedAlone() && !s.overSize() }},
	{name: model.RuleImportedAgain, effect: model.Keeps, facts: importFacts, applies: func(s *subject) bool { return s.isNewest() && !s.tagGoes && s.tag.Spec.Imports() }},
	{name: model.RuleBeingPushed, effect: model.Keeps, facts: graceFacts, applies: func(s *subject) bool {
		return s.isUntagged() && s.age < s.review.pushGrace() && !s.followsSubject() && !s.isInTrash()
	}},
	{name: model.RuleImported, effect: model.Keeps, applies: func(s *subject) bool { return s.isUntagged() && s.review.policy.KeepImported && !s.image.Managed }},

	{name: model.RuleMissingImage, effect: model.Deletes, applies: func(s *subject) bool { return s.image == nil && !s.isReferenceTag() }},
	{name: model.RuleSignedGoes, effect: model.Deletes, facts: signedFacts, applies: func(s *subject) bool { return s.signedGoes }},
	{name: model.RulePruneTags, effect: model.Deletes, facts: tagFacts, applies: func(s *subject) bool { return s.tagGoes && !s.signedGoes }},
	{name: model.RuleOldRevision, effect: model.Deletes, facts: positionFacts, applies: func(s *subject) bool {
		return s.prunesByCount() && s.decidedAlone() && s.position >= s.retention.keepRevisions
	}},
	{name: model.RuleOverSizeLimit, effect: model.Deletes, facts: sizeFacts, applies: func(s *subject) bool { return s.prunesBySize() && s.decidedAlone() && s.overSize() }},
	{name: model.RuleTrashExpired, effect: model.Deletes, facts: trashFacts, applies: (*subject).expiredInTrash},
	{name: model.RuleUntagged, effect: model.Deletes, applies: func(s *subject) bool { return s.isUntagged() && !s.isInTrash() }},
	{name: model.RuleInPlan, effect: model.Deletes, applies: func(s *subject) bool { return s.review.mode.planRule(s.e) == model.RuleInPlan }},

	{name: model.RuleKeptByUser, effect: model.Informs, applies: func(s *subject) bool { return s.review.toggles[s.e].keeps() }},
	{name: model.RuleMarkedByUser, effect: model.Informs, applies: func(s *subject) bool { return s.review.toggles[s.e] == deleteToggle }},
	{name: model.RuleRecord, effect: model.Informs, facts: usersOf(model.Record), applies: func(s *subject) bool { return s.held[model.Record] }},
}

func always(*subject) bool            { return true }
func countsRevisions(s *subject) bool { return s.prunesByCount() && s.decidedAlone() }
func countsTags(s *subject) bool {
	return s.isNewest() && s.retention.rank > 0 && s.retention.rule.KeepTags != nil
}

func agesTags(s *subject) bool {
	return s.isNewest() && s.retention.rule != nil && s.retention.rule.KeepTagsYoungerThan != nil && s.tag.Age != model.AgeUnknown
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

// ruleNamed holds the set of each rule alone.
var ruleNamed = func() map[model.Rule]RuleSet {
	sets := map[model.Rule]RuleSet{}
	for i, r := range rules {
		sets[r.name] = 1 << i
	}
	return sets
}()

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
	// readAge are the rules that look at a subject's age.
	readAge = setOf(model.RuleKeepYoungerThan, model.RuleBeingPushed)
)

func (s *subject) applyingExcept(skipped RuleSet) (set RuleSet) {
	for left := (1<<len(rules) - 1) &^ skipped; left != 0; left &= left - 1 {
		if i := bits.TrailingZeros64(uint64(left)); rules[i].applies(s) {
			set |= 1 << i
		}
	}
	return set
}
