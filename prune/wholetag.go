package prune

import "slices"

// This file alone decides whether a whole tag goes. A tag is due by the policy's
// rule or by the plan, and then goes unless something protects it.

// followPolicy makes a tag due when its rule has no ground to keep it.
func (k *retention) followPolicy() {
	k.due = k.rule != nil && !k.undated && !k.amongNewest && !k.young
	k.goesWhole = k.due
}

// followPlan takes from the plan whether a tag is due, since the ranks of tags
// change with each push. granted is nil for a tag that the plan leaves alone.
func (k *retention) followPlan(granted *tagGrant) {
	k.due = granted != nil && granted.head&tagDue != 0
	k.goesWhole = k.due || granted != nil && granted.removesHead && !granted.keepsSome
}

// decideTag sets whether the revision's whole tag goes.
func (s *subject) decideTag() {
	s.signedGoes = s.retention.followsImage && !s.signedStays()
	s.tagGoes = s.signedGoes || s.retention.due && !s.tag.aliased && !s.streamLacksRequestedTag()
}

// streamLacksRequestedTag reports whether an active user asks for a tag that
// the stream does not have. Any of its tags may then be the one that is meant.
func (s *subject) streamLacksRequestedTag() bool { return len(s.tag.stream.missingRequests) > 0 }

// goesOnlyWithTag reports whether the revision would go only because its tag is due.
func (s *subject) goesOnlyWithTag() bool {
	return s.retention.due && s.position < max(1, s.retention.keepRevisions)
}

func (s *subject) signedStays() bool {
	return !s.tag.signs.IsZero() && (s.review.firstKept(s.review.signed[s.tag.id]) != none || s.review.subjectHeld(s.tag.signs))
}

// olderStays reports whether removing the newest revision would move the tag
// to an older image, where it was meant to go altogether.
func (s *subject) olderStays() bool {
	if !s.retention.goesWhole && !s.signedGoes {
		return false
	}
	return slices.Contains(s.review.deleted[s.e+1:s.e+Entry(s.tag.revisions)], false)
}

// removesSpec reports whether emptying the tag also removes its spec entry.
func (t *tagGrant) removesSpec() bool {
	return t.removesHead && (t.head&ocRules == 0 || t.head&(wholeTagRules|marked) != 0)
}
