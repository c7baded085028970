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

// Spared returns an event for each approved entry that Narrow keeps. It is no
// news that --untag-only leaves an image.
func (r *Review) Spared() []model.Event {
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
	return append(spared, r.sparedImages()...)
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

// Edit returns what a narrowed review takes out of a stream as it is now, which
// may be later than the review's snapshot.
func (r *Review) Edit(now model.Stream) model.Removal {
	removal := model.Removal{Stream: now.Name, UID: now.UID}
	for _, t := range now.Tags {
		key := tagKey{now.Name, t.Name}
		grants := r.approval.grantsFor(key, t.Revisions)
		if grants == nil {
			continue
		}
		going := r.going(key)
		var removed []int
		for position, g := range grants {
			if g != nil && going[idOf(t.Revisions[position])] && (position > 0 || g.newest) {
				removed = append(removed, position)
				if digest := t.Revisions[position].Digest; !digest.IsZero() && r.imageOf(digest) == none {
					removal.Imageless = append(removal.Imageless, digest)
				}
			}
		}
		// A spec entry that imports would bring the emptied tag straight back.
		if len(removed) < len(t.Revisions) || !r.approval.tags[key].removesSpec() && !t.Spec.Imports() {
			t.Spec = nil
		}
		if len(removed) > 0 {
			removal.Tags = append(removal.Tags, model.TagRemoval{Before: t, Removed: removed})
		}
	}
	return removal
}

// going returns the revisions of a tag that the review deletes.
func (r *Review) going(key tagKey) map[revisionID]bool {
	going := map[revisionID]bool{}
	if s := r.byName[key.stream]; s != nil && s.tag(key.name) != nil {
		for e, revision := range s.tag(key.name).all() {
			if r.deleted[e] {
				going[idOf(revision)] = true
			}
		}
	}
	return going
}
