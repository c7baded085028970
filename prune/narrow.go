package prune

import (
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
)

const pushedAgain = "it was pushed again after the review"

// Narrow reviews a later snapshot. It deletes what was approved and is still
// safe, and nothing else.
func (a *Approval) Narrow(snapshot *model.Snapshot, policy model.Policy) *Review {
	r := newReview(newCatalog(snapshot), policy, &underApproval{approval: a})
	r.decide()
	return r
}

// underApproval is the mode of a review in which a plan stands in for the policy.
type underApproval struct {
	approval *Approval
	grants   []*grant // by entry; nil where the plan does not delete it
	// releasedByHand holds the images that only an edit of the plan's file releases.
	releasedByHand map[imageID]bool
}

func (m *underApproval) bind(r *Review) mode { return m.approval.match(r) }

// match finds the grant of each entry of a review, and sets which of its tags go.
func (a *Approval) match(r *Review) *underApproval {
	grants := make([]*grant, len(r.entries))
	for i := range r.tags {
		t := &r.tags[i]
		key := tagKey{t.stream.Name, t.Name}
		copy(grants[t.head:], a.grantsFor(key, t.Revisions))
		r.retention[t.id].followPlan(a.tags[key])
	}
	for e := r.revisions; e < len(r.entries); e++ {
		grants[e] = a.imageGrant(r.images[r.entries[e].image].Digest)
	}
	return &underApproval{approval: a, grants: grants, releasedByHand: a.releasedByHand(r.catalog)}
}

// releasedByHand finds the images that marks in the plan's file release, with
// all below them. As after a mark on the screen, the policy may still keep them.
func (a *Approval) releasedByHand(c *catalog) map[imageID]bool {
	released := map[imageID]bool{}
	for _, listed := range a.digests.all {
		if listed.deletesImage() && listed.grant.byHand {
			c.addFamily(released, c.imageOf(listed.digest))
		}
	}
	maps.DeleteFunc(released, func(id imageID, _ bool) bool {
		return a.keepsImage(c.images[id].Digest) || c.images[id].Created.After(a.taken)
	})
	return released
}

// What the plan does not delete is locked by RuleNotInPlan.
func (*underApproval) deletes(RuleSet) bool { return true }

func (m *underApproval) approvalFor(*Review, model.StreamName) *Approval { return m.approval }

func (m *underApproval) planRule(e Entry) model.Rule {
	if m.grants[e] == nil {
		return model.RuleNotInPlan
	}
	return model.RuleInPlan
}

func (m *underApproval) difference(s *subject) string {
	switch g := m.grants[s.e]; {
	case g == nil:
		return ""
	case s.isUntagged() && !m.approval.covers(s.image):
		return pushedAgain
	case s.review.registry != nil && s.isRevision() && s.ageSource() == model.AgePushed && s.tag.Revisions[s.position].Created.After(m.approval.taken):
		return pushedAgain
	case s.isNewest() && !g.newest:
		return "it has become its tag's newest revision"
	case s.isRevision() && s.image != nil && g.known&imageMissing != 0:
		return "its image exists again"
	}
	return ""
}

func (m *underApproval) newGuards(r *Review, e Entry) RuleSet {
	guards := r.rules[e] & m.approval.guards &^ m.grants[e].known
	if r.rules[e]&mentioned != 0 {
		guards &^= mentioned
		if slices.ContainsFunc(r.mentions(e), func(one mention) bool { return !m.approval.overruled[one] }) {
			guards |= mentioned
		}
	}
	return guards
}

func (m *underApproval) imageReason(r *Review, id imageID) (model.Reason, bool) {
	if m.releasedByHand[id] {
		return underPolicy{}.imageReason(r, id)
	}
	return model.Reason{Rule: model.RuleChanged, Detail: pushedAgain}, !m.approval.covers(&r.images[id])
}
