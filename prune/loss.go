package prune

import "github.com/prune-review/prune-review/model"

// Loss counts what the review gives up. Unlike the summary, it includes content
// that this run only cuts loose, as with --untag-only, --prune-registry=false or -n.
func (r *Review) Loss() model.Loss {
	loss := model.Loss{
		Revisions: r.deletedRevisions, AllRevisions: r.revisions,
		Untagged: r.groupCounts[Cluster].deleted - r.deletedRevisions, AllUntagged: len(r.entries) - r.revisions,
	}
	kept := r.newBlobSet(r.storedSize)
	for e, listed := range r.entries {
		if !r.deleted[e] {
			kept.add(listed.image)
		}
	}
	loss.Bytes = r.groupStored[Cluster].total - kept.bytes
	return loss
}
