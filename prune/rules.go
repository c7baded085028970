package prune

import "github.com/prune-review/prune-review/model"

// rule is one row of the table that gives the verdict, the reasons and the
// explain view.
type rule struct {
	name   model.Rule
	effect model.Effect
	// A rule is asked only in the reviews that when accepts, and only about the entries
	// of its kinds. Either may be left out. They spare most of the time of deciding.
	when    func(*Review) bool
	kinds   entryKinds
	applies func(*subject) bool
	// facts fills in the reason; nil when the name says it all.
	facts func(*subject) model.Reason
	// shownIf tells when the explain view lists the rule though it does not apply.
	shownIf func(*subject) bool
}

// entryKinds is a set of kinds of entry.
type entryKinds uint8

const (
	newestRevision entryKinds = 1 << iota
	olderRevision
	untaggedImage
	anyRevision = newestRevision | olderRevision
)

// rules all run for every entry, so that each reason can be shown. The first
// that applies is the one that the kept bytes count for.
var rules = []rule{
	{name: model.RuleInUse, effect: model.Locks, facts: usersOf(model.InUse), shownIf: always, applies: func(s *subject) bool { return s.held[model.InUse] }},
	{name: model.RulePointedAt, effect: model.Locks, when: hasPointers, facts: pointerFacts, applies: func(s *subject) bool { return s.review.firstKept(s.review.pointers[s.e]) != none }},
	{name: model.RulePinned, effect: model.Locks, when: hasPins, facts: pinFacts, applies: func(s *subject) bool { return s.review.pins[s.e] != nil }},
	{name: model.RuleStateNamespace, effect: model.Locks, kinds: anyRevision, applies: (*subject).inStateNamespace},
	{name: model.RuleInTrash, effect: model.Locks, kinds: untaggedImage, facts: trashFacts, applies: (*subject).waitsInTrash},
	{name: model.RuleChanged, effect: model.Locks, when: followsPlan, facts: differenceFacts, applies: func(s *subject) bool { return s.review.mode.difference(s) != "" }},
	{name: model.RuleNamespace, effect: model.Locks, when: isScoped, facts: namespaceFacts, applies: func(s *subject) bool { return s.scope.otherNamespace }},
	{name: model.RuleInclude, effect: model.Locks, when: isScoped, applies: func(s *subject) bool { return s.scope.notIncluded }},
	{name: model.RuleExclude, effect: model.Locks, when: isScoped, facts: excludeFacts, applies: func(s *subject) bool { return s.scope.excludedBy != "" }},
	{name: model.RuleUntagOnly, effect: model.Locks, kinds: untaggedImage, applies: func(s *subject) bool { return s.review.policy.UntagOnly }},
	{name: model.RuleUnreadRepository, effect: model.Locks, when: inAnyRegistry, facts: unreadFacts, applies: func(s *subject) bool { return s.unreadCause() != "" }},
	{name: model.RuleImmutable, effect: model.Locks, kinds: newestRevision, applies: func(s *subject) bool { return s.tag.Immutable }},
	{name: model.RuleOtherRepository, effect: model.Locks, when: inAnyRegistry, kinds: untaggedImage, facts: otherRepositoryFacts, applies: func(s *subject) bool { return s.otherRepository() != "" }},
	{name: model.RuleSharesManifest, effect: model.Locks, when: inAnyRegistry, facts: sharerFacts, applies: never},
	{name: model.RuleNotInDump, effect: model.Locks, when: isOfDump, applies: (*subject).outsideDump},
	{name: model.RuleNotInPlan, effect: model.Locks, when: followsPlan, applies: func(s *subject) bool { return s.review.mode.planRule(s.e) == model.RuleNotInPlan }},

	{name: model.RuleMentioned, effect: model.Keeps, facts: usersOf(model.Mentioned), applies: func(s *subject) bool { return s.held[model.Mentioned] }},
	{name: model.RuleSignature, effect: model.Keeps, kinds: newestRevision | untaggedImage, facts: signedFacts, applies: func(s *subject) bool { return s.isNewest() && s.signedStays() || s.referrerStays() }},
	{name: model.RuleAlias, effect: model.Keeps, kinds: anyRevision, applies: func(s *subject) bool { return s.goesOnlyWithTag() && s.tag.aliased }},
	{name: model.RuleMissingRequest, effect: model.Keeps, kinds: anyRevision, facts: requestFacts, applies: func(s *subject) bool { return s.goesOnlyWithTag() && s.streamLacksRequestedTag() }},
	{name: model.RuleTagStays, effect: model.Keeps, kinds: newestRevision, applies: (*subject).olderStays},
	{name: model.RuleReferenceTag, effect: model.Keeps, kinds: anyRevision, applies: (*subject).isReferenceTag},
	{name: model.RuleUnknownAge, effect: model.Keeps, when: inAnyRegistry, applies: (*subject).ageUnknown},
	{name: model.RuleKeepTags, effect: model.Keeps, kinds: newestRevision, facts: tagFacts, shownIf: countsTags, applies: func(s *subject) bool { return s.retention.amongNewest }},
	{name: model.RuleKeepYoungTags, effect: model.Keeps, kinds: newestRevision, facts: tagFacts, shownIf: agesTags, applies: func(s *subject) bool { return s.retention.young }},
	{name: model.RuleKeepTagRevisions, effect: model.Keeps, facts: positionFacts, shownIf: countsRevisions, applies: func(s *subject) bool { return countsRevisions(s) && s.position < s.retention.keepRevisions }},
	{name: model.RuleKeepYoungerThan, effect: model.Keeps, facts: ageFacts, shownIf: agesEntry, applies: func(s *subject) bool { return s.review.isYoung(s.age) && s.ageCounts() }},
	{name: model.RuleYoungStream, effect: model.Keeps, kinds: anyRevision, facts: streamAgeFacts, shownIf: agesStream, applies: func(s *subject) bool { return s.review.isYoung(s.tag.stream.age) }},
	{name: model.RuleWithinSizeLimit, effect: model.Keeps, when: prunesBySize, kinds: anyRevision, facts: sizeFacts, applies: func(s *subject) bool { return s.decidedAlone() && !s.overSize() }},
	{name: model.RuleImportedAgain, effect: model.Keeps, kinds: newestRevision, facts: importFacts, applies: func(s *subject) bool { return !s.tagGoes && s.tag.Spec.Imports() }},
	{name: model.RuleBeingPushed, effect: model.Keeps, kinds: untaggedImage, facts: graceFacts, applies: func(s *subject) bool { return s.age < s.review.pushGrace() && s.ageCounts() }},
	{name: model.RuleImported, effect: model.Keeps, kinds: untaggedImage, applies: func(s *subject) bool { return s.review.policy.KeepImported && !s.image.Managed }},

	{name: model.RuleMissingImage, effect: model.Deletes, applies: func(s *subject) bool { return s.image == nil && !s.isReferenceTag() }},
	{name: model.RuleSignedGoes, effect: model.Deletes, facts: signedFacts, applies: func(s *subject) bool { return s.signedGoes }},
	{name: model.RulePruneTags, effect: model.Deletes, facts: tagFacts, applies: func(s *subject) bool { return s.tagGoes && !s.signedGoes }},
	{name: model.RuleOldRevision, effect: model.Deletes, facts: positionFacts, applies: func(s *subject) bool { return countsRevisions(s) && s.position >= s.retention.keepRevisions }},
	{name: model.RuleOverSizeLimit, effect: model.Deletes, when: prunesBySize, kinds: anyRevision, facts: sizeFacts, applies: func(s *subject) bool { return s.decidedAlone() && s.overSize() }},
	{name: model.RuleTrashExpired, effect: model.Deletes, kinds: untaggedImage, facts: trashFacts, applies: func(s *subject) bool { return s.review.expiredInTrash(s.imageID()) }},
	{name: model.RuleUntagged, effect: model.Deletes, kinds: untaggedImage, applies: func(s *subject) bool { return !s.isInTrash() }},
	{name: model.RuleInPlan, effect: model.Deletes, when: followsPlan, applies: func(s *subject) bool { return s.review.mode.planRule(s.e) == model.RuleInPlan }},

	{name: model.RuleKeptByUser, effect: model.Informs, applies: func(s *subject) bool { return s.review.toggles[s.e].keeps() }},
	{name: model.RuleMarkedByUser, effect: model.Informs, applies: func(s *subject) bool { return s.review.toggles[s.e] == deleteToggle }},
	{name: model.RuleRecord, effect: model.Informs, facts: usersOf(model.Record), applies: func(s *subject) bool { return s.held[model.Record] }},
}

func hasPointers(r *Review) bool   { return len(r.pointers) > 0 }
func hasPins(r *Review) bool       { return len(r.pins) > 0 }
func inAnyRegistry(r *Review) bool { return r.registry != nil }
func isOfDump(r *Review) bool      { return r.snapshot.Dump != nil }
func prunesBySize(r *Review) bool  { return r.policy.OverSizeLimit }
func followsPlan(r *Review) bool   { return r.mode != underPolicy{} }

func isScoped(r *Review) bool {
	return r.policy.Namespace != "" || len(r.policy.Include)+len(r.policy.Exclude) > 0
}

func always(*subject) bool            { return true }
func countsRevisions(s *subject) bool { return s.prunesByCount() && s.decidedAlone() }
func agesStream(s *subject) bool      { return s.prunesByCount() && s.review.registry == nil }

func agesEntry(s *subject) bool {
	return !s.review.policy.OverSizeLimit && s.ageSource() != model.AgeUnknown
}

func countsTags(s *subject) bool {
	return s.isNewest() && s.retention.rank > 0 && s.retention.rule.KeepTags != nil
}

func agesTags(s *subject) bool {
	return s.isNewest() && s.retention.rule != nil && s.retention.rule.KeepTagsYoungerThan != nil && s.tag.Age != model.AgeUnknown
}
