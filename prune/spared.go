package prune

import (
	"math/bits"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Spared returns an event for each approved entry, image and blob that Narrow
// keeps, and none for a plain review. An image that Policy.UntagOnly leaves has none.
func (r *Review) Spared() []model.Event { return r.mode.spared(r) }

func (m *underApproval) spared(r *Review) []model.Event {
	var spared []model.Event
	for i, g := range m.grants {
		e := Entry(i)
		if g == nil || !r.locked(e) || r.rules[e]&untagOnly != 0 {
			continue
		}
		grounds, s, id := r.rules[e]&locking|m.newGuards(r, e), r.subjectOf(e), r.identify(e)
		first := bits.TrailingZeros64(uint64(grounds))
		spared = append(spared, model.Event{
			Kind: model.Spared, Subject: id.String(), Stream: id.stream, Digest: id.digest, Reason: rules[first].reason(&s),
		})
	}
	return slices.Concat(spared, m.sparedImages(r), m.sparedBlobs(r))
}

// sparedImages reports the approved images that stay though their own
// revisions go, as when a new tag has come to list one.
func (m *underApproval) sparedImages(r *Review) []model.Event {
	if r.registry != nil {
		return nil // each repository loses its own copy, whatever another keeps
	}
	var spared []model.Event
	for _, id := range r.imagesWhere(func(id imageID) bool {
		return r.imageHolds[id] > 0 && m.approval.imageGrant(r.images[id].Digest) != nil
	}) {
		digest := r.images[id].Digest
		if len(r.parents[digest]) > 0 {
			continue
		}
		reason, held := r.imageReason(id)
		reported := slices.ContainsFunc(r.servingEntries(digest), func(e Entry) bool { return m.grants[e] != nil && !r.deleted[e] })
		if reported || held && reason.Rule != model.RuleChanged {
			continue
		}
		if !held {
			reason = model.Reason{Rule: model.RuleListed, Detail: r.holderOf(id, nil)}
		}
		spared = append(spared, model.Event{Kind: model.Spared, Subject: identity{digest: digest}.String(), Digest: digest, Reason: reason})
	}
	return spared
}

// sparedBlobs reports the blobs that would go with their approved images, but
// for an image that the plan did not know.
func (m *underApproval) sparedBlobs(r *Review) []model.Event {
	if !m.freesLess(r) || r.policy.KeepBlobs {
		return nil
	}
	// A blob is spared when new images account for all the holds on it.
	newHolds, holder, known := map[model.BlobID]int32{}, map[model.BlobID]imageID{}, m.knownImages(r)
	for _, image := range r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] > 0 && !known[id] }) {
		for _, blob := range r.images[image].Blobs {
			newHolds[blob]++
			holder[blob] = image
		}
	}
	if len(newHolds) == 0 {
		return nil
	}
	var spared []model.Event
	for _, image := range r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] == 0 }) {
		for _, blob := range r.images[image].Blobs {
			if newHolds[blob] > 0 && newHolds[blob] == r.blobHolds[blob] {
				delete(newHolds, blob)
				spared = append(spared, r.sparedBlob(blob, holder[blob]))
			}
		}
	}
	return spared
}

func (r *Review) sparedBlob(blob model.BlobID, holder imageID) model.Event {
	digest := r.blobs.At(blob).Digest
	return model.Event{
		Kind: model.Spared, Subject: "blob " + digest.Short(), Digest: digest, Bytes: r.storedSize(blob),
		Reason: model.Reason{Rule: model.RuleChanged, Detail: r.holderOf(holder, nil) + " has come to share it since the review"},
	}
}

// knownImages returns the images that the approved plan lists, and all below them.
func (m *underApproval) knownImages(r *Review) map[imageID]bool {
	known := map[imageID]bool{}
	for _, listed := range m.approval.digests.all {
		if listed.revisionStays || listed.imageStays || listed.imageGoes {
			r.addFamily(known, r.imageOf(listed.digest))
		}
	}
	return known
}
