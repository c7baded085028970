package prune

import (
	"cmp"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// grant is the permission to delete one revision or image.
type grant struct {
	// known is the rules that the plan listed: the approver saw them.
	known RuleSet
	// keptDuplicates counts the kept revisions of the tag with the same digest and time.
	keptDuplicates int32
	newest         bool
	// byHand is set for an image that was staying until someone changed an action
	// to delete in the plan's file.
	byHand bool
}

// tagGrant is what a plan does with a tag.
type tagGrant struct {
	revisions []revisionGrant // newest first
	// head is the rules listed for its newest revision, if that goes.
	head        RuleSet
	removesHead bool
	keepsSome   bool
}

// grantID is a revisionID in a third of the room: its digest is a position in a digestTable.
type grantID struct {
	created int64
	digest  int
}

type revisionGrant struct {
	id    grantID
	grant grant
}

// search returns where a revision's grant is, or where it belongs.
func (t *tagGrant) search(id grantID) (position int, found bool) {
	return slices.BinarySearchFunc(t.revisions, id, func(r revisionGrant, id grantID) int {
		return cmp.Or(cmp.Compare(id.created, r.id.created), cmp.Compare(r.id.digest, id.digest))
	})
}

func (a *Approval) addGrantID(id revisionID) grantID {
	return grantID{id.created, a.digests.add(id.digest)}
}

func (a *Approval) addGrant(key revisionKey, newest bool, known RuleSet) {
	t := a.tags[key.tagKey]
	if t == nil {
		t = &tagGrant{}
		a.tags[key.tagKey] = t
	}
	if newest {
		t.removesHead, t.head = true, known
	}
	id := a.addGrantID(key.revisionID)
	position, found := t.search(id)
	if !found {
		t.revisions = slices.Insert(t.revisions, position, revisionGrant{id: id})
	}
	g := &t.revisions[position].grant
	g.known |= known
	g.newest = g.newest || newest
}

// noteKept has no effect on a tag or a revision that gets its grant later.
func (a *Approval) noteKept(key tagKey, id grantID) {
	if t := a.tags[key]; t != nil {
		t.keepsSome = true
		if position, found := t.search(id); found {
			t.revisions[position].grant.keptDuplicates++
		}
	}
}

// grantsFor returns the grant of each of a tag's revisions, nil where it has none.
func (a *Approval) grantsFor(key tagKey, revisions []model.Revision) []*grant {
	t := a.tags[key]
	if t == nil {
		return nil
	}
	grants := make([]*grant, len(revisions))
	passed := map[*grant]int32{}
	for i, revision := range revisions {
		if a.manifests != nil {
			revision.Created = time.Time{}
		}
		position, found := t.search(grantID{revision.Created.Unix(), a.digests.position(revision.Digest)})
		if !found {
			continue
		}
		if g := &t.revisions[position].grant; passed[g] < g.keptDuplicates {
			passed[g]++
		} else {
			grants[i] = g
		}
	}
	return grants
}
