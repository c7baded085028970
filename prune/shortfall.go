package prune

import (
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// signOff is what the approver of a plan expected of it.
type signOff struct {
	model.Summary
	// kept holds the digests of the entries that stay, in order.
	kept []model.Digest
	// keptByHand counts the entries whose action was changed to keep in the file.
	keptByHand int
}

func (s *signOff) keep(digest model.Digest, reasons []model.Reason) {
	s.kept = append(s.kept, digest)
	if listed := rulesOf(reasons); listed&(deleting|marked) != 0 && listed&(locking|keptByUser) == 0 {
		s.keptByHand++
	}
}

// Shortfall returns the bytes that the approved plan was made to free, and why
// the review frees less. With no shortfall, or no plan, there are no causes.
func (r *Review) Shortfall() (signedOff int64, causes []string) {
	if !r.freesLess() {
		return 0, nil
	}
	a := r.approval
	switch {
	case r.policy.UntagOnly:
		return a.signedOff.FreedBytes, []string{"--untag-only leaves all content"}
	case r.policy.KeepBlobs:
		return a.signedOff.FreedBytes, []string{"--prune-registry=false leaves all blobs"}
	}
	var gone, staying int
	for digest := range a.images {
		if image := r.imageOf(digest); image == none {
			gone++
		} else if r.imageHolds[image] > 0 {
			staying++
		}
	}
	add := func(count int, format string) {
		if count > 0 {
			causes = append(causes, fmt.Sprintf(format, count))
		}
	}
	add(staying, "%d of its images must stay")
	add(len(r.sparedBlobs()), "newer images share %d of its blobs")
	add(gone, "%d of its images went before this run")
	add(a.signedOff.keptByHand, "%d of its entries changed to keep in the file")
	if len(causes) == 0 {
		causes = []string{"its summary counts more than its entries free"}
	}
	return a.signedOff.FreedBytes, causes
}

func (r *Review) freesLess() bool {
	return r.approval != nil && r.Summary().FreedBytes < r.approval.signedOff.FreedBytes
}

// sparedBlobs tells of the blobs that would go with their approved images, but
// for an image that the plan did not know.
func (r *Review) sparedBlobs() []model.Event {
	if !r.freesLess() || r.policy.KeepBlobs {
		return nil
	}
	// A blob is spared when new images account for all the holds on it.
	newHolds, holder := map[model.BlobID]int32{}, map[model.BlobID]imageID{}
	for _, image := range r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] > 0 && !r.planKnows(id) }) {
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

// planKnows reports whether the approved plan lists the image, or an index above it.
func (r *Review) planKnows(id imageID) bool {
	listed := func(id imageID) bool {
		digest := r.images[id].Digest
		_, kept := slices.BinarySearchFunc(r.approval.signedOff.kept, digest, model.Digest.Compare)
		return kept || r.approval.images[digest] != nil
	}
	return listed(id) || slices.ContainsFunc(r.ancestors[r.images[id].Digest], listed)
}
