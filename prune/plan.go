package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Plan returns the review as it stands. Its entries are made when they are
// read, so the review must not change until then. A list of more than 20 usages
// is whole where it first stands, and cut where it is repeated.
func (r *Review) Plan() model.Plan {
	return model.Plan{
		Cluster: r.snapshot.Cluster, Taken: r.snapshot.Taken, Policy: r.policy,
		Summary: r.Summary(), Warnings: r.Warnings(), Namespaces: r.planNamespaces,
		Revisions: func(yield func(model.PlanRevision) bool) {
			cut := cutRepeats()
			for e := range Entry(r.revisions) {
				if !yield(r.planRevision(e, cut)) {
					return
				}
			}
		},
		Images: func(yield func(model.PlanImage) bool) {
			cut := cutRepeats()
			if r.registry != nil {
				slices.Values(r.planManifests(cut))(yield)
				return
			}
			for _, image := range r.imagesWhere(func(id imageID) bool { return r.imageHolds[id] == 0 || r.isUntagged(id) }) {
				if !yield(r.planImage(image, cut)) {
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

func (r *Review) planRevision(e Entry, cut cutter) model.PlanRevision {
	row, image := r.Row(e), r.entries[e].image
	return model.PlanRevision{
		Stream: row.Stream, Tag: row.Tag, Position: row.Position, Digest: row.Digest, Created: row.Created, Age: row.Age,
		Action: action(r.deleted[e]), Size: row.Size, Frees: row.Frees, Reasons: r.reasons(e, cut),
		Imported: image != none && !r.images[image].Managed, Commit: r.provenanceOf(image).Commit,
	}
}

func (r *Review) planImage(id imageID, cut cutter) model.PlanImage {
	image := &r.images[id]
	planned := model.PlanImage{
		Digest: image.Digest, Stream: r.origin(id), Created: image.Created, Untagged: r.isUntagged(id),
		Action: action(r.imageHolds[id] == 0), Size: r.sizes[id], Imported: !image.Managed, Commit: r.provenanceOf(id).Commit,
	}
	if e := r.firstListing[id]; planned.Untagged {
		planned.Frees, planned.Reasons = r.Row(e).Frees, r.reasons(e, cut)
		planned.Group = r.groups[r.groups[r.entries[e].group].parent].name
	} else {
		planned.Reasons = []model.Reason{{Rule: model.RuleUntagged}}
	}
	return planned
}
