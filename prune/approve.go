package prune

import (
	"iter"

	"github.com/prune-review/prune-review/model"
)

// Approve takes what a plan marks for deletion as the upper bound. The rules in
// insist keep whatever the plan says.
func Approve(plan model.Plan, insist ...model.Rule) *Approval {
	a, insisted := newApproval(plan.Taken), setOf(insist...)
	a.guards |= insisted
	if _, ok := plan.Cluster.Registry(); ok {
		a.manifests = map[model.ManifestRef]bool{}
	}
	a.expected.freedBytes = plan.Summary.FreedBytes
	if plan.Revisions != nil {
		a.approveRevisions(plan.Revisions, insisted)
	}
	if plan.Images != nil {
		a.approveImages(plan.Images, insisted)
	}
	return a
}

func (a *Approval) approveRevisions(revisions iter.Seq[model.PlanRevision], insisted RuleSet) {
	kept := map[tagKey][]grantID{}
	for revision := range revisions {
		key := identity{stream: revision.Stream, tag: revision.Tag, digest: revision.Digest, created: revision.Created, timeless: a.manifests != nil}.key()
		if revision.Action != model.Delete {
			kept[key.tagKey] = append(kept[key.tagKey], a.addGrantID(key.revisionID))
			a.digests.edit(revision.Digest).revisionStays = true
			a.expected.noteKept(revision.Reasons)
			continue
		}
		listed := a.noteOverruled(revision.Reasons)
		a.addGrant(key, revision.Position == 1, listed&^insisted)
		if markedByHand(listed) && !revision.Digest.IsZero() {
			// Its image was staying, so the plan has no entry that could be changed too.
			a.digests.grantImage(revision.Digest, grant{byHand: true})
		}
	}
	for key, ids := range kept {
		for _, id := range ids {
			a.noteKept(key, id)
		}
	}
}

func (a *Approval) approveImages(images iter.Seq[model.PlanImage], insisted RuleSet) {
	for image := range images {
		if image.Action != model.Delete {
			a.digests.edit(image.Digest).imageStays = true
			a.expected.noteKept(image.Reasons)
			continue
		}
		if a.manifests != nil {
			a.manifests[model.ManifestRef{Repository: image.Stream, Digest: image.Digest}] = true
		}
		listed := a.noteOverruled(image.Reasons)
		a.digests.grantImage(image.Digest, grant{known: listed &^ insisted, byHand: image.Untagged && markedByHand(listed)})
	}
}

// markedByHand reports whether an entry that a plan deletes lists the rules of
// one that stays, so that its action was changed in the file.
func markedByHand(listed RuleSet) bool {
	return listed&keptByUser != 0 || listed&(deleting|marked) == 0
}
