package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Plan returns the review as it stands. Its entries are made when they are
// read, so the review must not change until then.
func (r *Review) Plan() model.Plan {
	return model.Plan{
		Cluster: r.snapshot.Cluster, Taken: r.snapshot.Taken, Policy: r.policy,
		Summary: r.Summary(), Warnings: r.Warnings(),
		Revisions: func(yield func(model.PlanRevision) bool) {
			for e := range Entry(r.revisions) {
				if !yield(r.planRevision(e)) {
					return
				}
			}
		},
		Images: func(yield func(model.PlanImage) bool) {
			for _, image := range r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] == 0 || r.isUntagged(id) }) {
				if !yield(r.planImage(image)) {
					return
				}
			}
		},
	}
}

// imagesWhere returns images in the order of their digests.
func (r *Review) imagesWhere(wanted func(imageID) bool) []imageID {
	var images []imageID
	for image := range imageID(len(r.images)) {
		if wanted(image) {
			images = append(images, image)
		}
	}
	slices.SortFunc(images, func(a, b imageID) int { return r.images[a].Digest.Compare(r.images[b].Digest) })
	return images
}

func action(deleted bool) model.Action {
	if deleted {
		return model.Delete
	}
	return model.Keep
}

func (r *Review) planRevision(e Entry) model.PlanRevision {
	row := r.Row(e)
	return model.PlanRevision{
		Stream: row.Stream, Tag: row.Tag, Position: row.Position, Digest: row.Digest, Created: row.Created,
		Action: action(r.deleted[e]), Size: row.Size, Frees: row.Frees, Reasons: r.Reasons(e),
	}
}

func (r *Review) planImage(id imageID) model.PlanImage {
	image := &r.images[id]
	planned := model.PlanImage{
		Digest: image.Digest, Stream: image.Origin, Created: image.Created, Untagged: r.isUntagged(id),
		Action: action(r.imageHolds[id] == 0), Size: r.sizes[id],
	}
	if e := r.firstListing[id]; planned.Untagged {
		planned.Frees, planned.Reasons = r.Row(e).Frees, r.Reasons(e)
	} else {
		planned.Reasons = []model.Reason{{Rule: model.RuleUntagged}}
	}
	return planned
}
