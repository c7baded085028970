package prune

import "github.com/prune-review/prune-review/model"

// Loss counts what the review gives up. Unlike the summary, it includes content
// that this run only cuts loose, as with --untag-only, --prune-registry=false or -n.
func (r *Review) Loss() model.Loss {
	loss := model.Loss{
		Revisions: r.deletedRevisions, AllRevisions: r.revisions,
		Untagged: r.groupCounts[Cluster].deleted - r.deletedRevisions, AllUntagged: len(r.entries) - r.revisions,
	}
	kept := make([]bool, r.blobs.Len())
	for e, listed := range r.entries {
		if r.deleted[e] {
			continue
		}
		for member := range r.family(listed.image) {
			for _, blob := range r.images[member].Blobs {
				kept[blob] = true
			}
		}
	}
	for blob, stays := range kept {
		if !stays {
			loss.Bytes += r.storedSize(model.BlobID(blob))
		}
	}
	return loss
}
