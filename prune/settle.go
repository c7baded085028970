package prune

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Settle checks removals against a snapshot that was taken after them. It
// returns those that must be put back because something needs them after all,
// and a review whose Work is the links, blobs and images that are free to go.
// Whatever a stream still lists is kept, so a failed edit protects its content.
func (a *Approval) Settle(after *model.Snapshot, policy model.Policy, removals []model.Removal) (*Review, []model.Removal) {
	// A reference to a removed tag or digest leads nowhere. So ask what would
	// hold the removed revisions if they were still there.
	before := *after
	before.Streams = slices.Clone(after.Streams)
	streams := streamsByName(before.Streams)
	var effective []model.Removal
	for _, removal := range slices.Backward(removals) {
		s := streams[removal.Stream]
		if s == nil || s.UID != removal.UID {
			continue
		}
		removal = Missing(*s, removal)
		s.Tags = PutBack(*s, removal)
		effective = append(effective, removal)
	}
	r := newReview(newCatalog(&before), policy, underPolicy{})
	approved := a.match(r)
	for e, removed := range r.removedBy(effective) {
		if !removed {
			approved.grants[e] = nil
		}
	}
	r.mode = approved
	r.decide()
	return r, r.stillNeeded(effective)
}

// removedBy tells, for each revision, whether one of the removals names it.
func (c *catalog) removedBy(removals []model.Removal) []bool {
	removed := make([]bool, c.revisions)
	for _, removal := range removals {
		for _, t := range removal.Tags {
			ids := map[revisionID]bool{}
			for _, position := range t.Removed {
				ids[idOf(t.Before.Revisions[position])] = true
			}
			for e := range c.revisionsOf(tagKey{removal.Stream, t.Before.Name}) {
				removed[e] = removed[e] || ids[c.identify(e).key().revisionID]
			}
		}
	}
	return removed
}

func (r *Review) stillNeeded(removals []model.Removal) (needed []model.Removal) {
	for _, removal := range removals {
		going := map[string]map[revisionID]bool{}
		for _, t := range removal.Tags {
			going[t.Before.Name] = r.deletedRevisionsOf(tagKey{removal.Stream, t.Before.Name})
		}
		back := removal.Where(func(t model.Tag, position int) bool { return !going[t.Name][idOf(t.Revisions[position])] })
		if back.Len() > 0 {
			needed = append(needed, back)
		}
	}
	return needed
}

// ApproveRemovals stands in for the approval of a run that did not finish, so
// that Settle can find what that run would have put back.
func ApproveRemovals(removals []model.Removal) *Approval {
	a := newApproval(time.Time{})
	a.guards = setOf(model.RuleMentioned, model.RuleSignature, model.RuleTagStays)
	for _, removal := range removals {
		for _, t := range removal.Tags {
			key := tagKey{removal.Stream, t.Before.Name}
			for _, position := range t.Removed {
				a.addGrant(revisionKey{key, idOf(t.Before.Revisions[position])}, position == 0, 0)
			}
			for position, revision := range t.Before.Revisions {
				if _, removed := slices.BinarySearch(t.Removed, position); !removed {
					a.noteKept(key, a.addGrantID(idOf(revision)))
				}
			}
		}
	}
	return a
}
