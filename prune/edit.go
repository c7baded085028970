package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Edit returns what the review takes out of a stream as it is now, which
// may be later than the review's snapshot.
func (r *Review) Edit(now model.Stream) model.Removal {
	approval := r.mode.approvalFor(r, now.Name)
	removal := model.Removal{Stream: now.Name, UID: now.UID}
	for _, t := range now.Tags {
		key := tagKey{now.Name, t.Name}
		grants := approval.grantsFor(key, t.Revisions)
		if grants == nil {
			continue
		}
		going := r.deletedRevisionsOf(key)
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
		if len(removed) < len(t.Revisions) || !approval.tags[key].removesSpec() && !t.Spec.Imports() {
			t.Spec = nil
		}
		if len(removed) > 0 {
			t.Revisions = r.shared(key, t.Revisions)
			removal.Tags = append(removal.Tags, model.TagRemoval{Before: t, Removed: removed})
		}
	}
	return removal
}

// shared returns the snapshot's copy of a tag's revisions if that is equal, since
// a run keeps every removal to its end.
func (c *catalog) shared(key tagKey, revisions []model.Revision) []model.Revision {
	if t := c.tagNamed(key); t != nil && slices.Equal(t.Revisions, revisions) {
		return t.Revisions
	}
	return revisions
}

// deletedRevisionsOf returns the revisions of a tag that the review deletes.
func (r *Review) deletedRevisionsOf(key tagKey) map[revisionID]bool {
	going := map[revisionID]bool{}
	for e, revision := range r.revisionsOf(key) {
		if r.deleted[e] {
			going[idOf(revision)] = true
		}
	}
	return going
}
