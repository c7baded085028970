package prune

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/prune-review/prune-review/model"
)

const pushedAgain = "it was pushed again after the review"

// Narrow reviews a later snapshot. It deletes what was approved and is still
// safe, and nothing else.
func (a *Approval) Narrow(snapshot *model.Snapshot, policy model.Policy) *Review {
	r := newReview(newCatalog(snapshot), policy, a)
	r.decide()
	return r
}

func (r *Review) placeGrants() {
	a := r.approval
	r.grants = make([]*grant, len(r.entries))
	for i := range r.tags {
		t := &r.tags[i]
		key := tagKey{t.stream.Name, t.Name}
		copy(r.grants[t.head:], a.grantsFor(key, t.Revisions))
		// The ranks of tags have moved on, so the plan says which tags were due.
		granted, kept := a.tags[key], &r.retention[t.id]
		kept.due = granted != nil && granted.head&tagDue != 0
		kept.goesWhole = kept.due || granted != nil && granted.removesHead && !granted.keepsSome
	}
	for e := r.revisions; e < len(r.entries); e++ {
		r.grants[e] = a.images[r.images[r.entries[e].image].Digest]
	}
	r.placeMarksByHand()
}

// change tells how an approved entry differs from what was approved, if it does.
func (s *subject) change() string {
	switch g := s.grants[s.e]; {
	case g == nil:
		return ""
	case s.isUntagged() && !s.approval.covers(s.image):
		return pushedAgain
	case s.isNewest() && !g.newest:
		return "it has become its tag's newest revision"
	case s.isRevision() && s.image != nil && g.imageless:
		return "its image exists again"
	}
	return ""
}

// newGuards returns the needs that have come up since e was approved.
func (r *Review) newGuards(e Entry) RuleSet {
	guards := r.rules[e] & r.approval.guards &^ r.grants[e].known
	if r.rules[e]&mentioned != 0 {
		guards &^= mentioned
		if slices.ContainsFunc(r.mentions(e), func(m mention) bool { return !r.approval.overruled[m] }) {
			guards |= mentioned
		}
	}
	return guards
}

// Spared returns an event for each approved entry, image and blob that Narrow
// keeps, and none for a plain review. It is no news that --untag-only leaves an image.
func (r *Review) Spared() []model.Event {
	if r.approval == nil {
		return nil
	}
	var spared []model.Event
	for i, g := range r.grants {
		e := Entry(i)
		if g == nil || !r.locked(e) || r.rules[e]&untagOnly != 0 {
			continue
		}
		grounds, s, id := r.rules[e]&locking|r.newGuards(e), r.subjectOf(e), r.identify(e)
		first := bits.TrailingZeros64(uint64(grounds))
		spared = append(spared, model.Event{
			Kind: model.Spared, Subject: id.String(), Stream: id.stream, Digest: id.digest, Reason: rules[first].reason(&s),
		})
	}
	return slices.Concat(spared, r.sparedImages(), r.sparedBlobs())
}

// sparedImages tells of the approved images that stay though their own
// revisions go, as when a new tag has come to list one.
func (r *Review) sparedImages() []model.Event {
	var spared []model.Event
	for _, id := range r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] > 0 && r.approval.images[r.images[id].Digest] != nil }) {
		digest := r.images[id].Digest
		reason, held := r.imageReason(id)
		told := slices.ContainsFunc(r.servers(digest), func(e Entry) bool { return r.grants[e] != nil && !r.deleted[e] })
		if told || held && reason.Rule != model.RuleChanged || len(r.ancestors[digest]) > 0 {
			continue
		}
		if !held {
			reason = model.Reason{Rule: model.RuleListed, Detail: r.holderOf(id, nil)}
		}
		spared = append(spared, model.Event{Kind: model.Spared, Subject: identity{digest: digest}.String(), Digest: digest, Reason: reason})
	}
	return spared
}

func (id identity) String() string {
	if id.tag == "" {
		return "image " + id.digest.Short()
	}
	return fmt.Sprintf("%s:%s@%s", id.stream, id.tag, id.digest.Short())
}
