package prune

import (
	"time"

	"github.com/prune-review/prune-review/model"
)

// expires reports whether an entry's time is up, and the policy lets this run act on that.
func (r *Review) expires(entry *model.TrashEntry) bool {
	if policy := r.policy; policy.Namespace != "" || policy.UntagOnly || policy.KeepBlobs || !entry.ExpiredAt(r.snapshot.Taken) {
		return false
	}
	return r.policy.Includes(entry.Stream)
}

// waitingEntry returns the trash entry that keeps an image longest, or nil.
func (r *Review) waitingEntry(image imageID) (last *model.TrashEntry) {
	for _, entry := range r.trashed[image] {
		if !r.expires(entry) && (last == nil || entry.Until.After(last.Until)) {
			last = entry
		}
	}
	return last
}

// expiredInTrash reports whether the trash has an image, and is done with it.
func (r *Review) expiredInTrash(image imageID) bool {
	return len(r.trashed[image]) > 0 && r.waitingEntry(image) == nil
}

func (r *Review) findExpiredFamilies() map[imageID]bool {
	families := map[imageID]bool{}
	for image := range r.trashed {
		if r.isIndex(image) && r.expiredInTrash(image) {
			r.addFamily(families, image)
		}
	}
	return families
}

// belowExpiredIndex reports whether an image is only a platform of an index that has expired.
func (r *Review) belowExpiredIndex(image imageID) bool {
	return r.firstListing[image] == none && r.expiredFamilies[image]
}

func (s *subject) imageID() imageID { return s.review.entries[s.e].image }

// waitsInTrash is false for what a plan itself moves there, or the run would report it as spared.
func (s *subject) waitsInTrash() bool {
	r := s.review
	return r.waitingEntry(s.imageID()) != nil && (r.policy.Trash == 0 || r.mode.planRule(s.e) != model.RuleInPlan)
}

func (s *subject) isInTrash() bool { return s.isUntagged() && len(s.review.trashed[s.imageID()]) > 0 }

func (s *subject) inStateNamespace() bool {
	return s.review.snapshot.State.Namespace != "" && s.tag.stream.Name.Namespace == s.review.snapshot.State.Namespace
}

func trashFacts(s *subject) model.Reason {
	if entry := s.review.waitingEntry(s.imageID()); entry != nil {
		return trashReason(entry)
	}
	return trashReason(s.review.trashed[s.imageID()][0])
}

func trashReason(entry *model.TrashEntry) model.Reason {
	detail := "until " + entry.Until.UTC().Format(time.DateOnly)
	if entry.Before != nil {
		detail = entry.OldName() + ", " + detail
	}
	return model.Reason{Rule: model.RuleInTrash, Detail: detail}
}

// movingToTrash returns the images whose content a policy with a trash leaves for later.
// Without one it returns nil.
func (r *Review) movingToTrash() map[imageID]bool {
	if r.policy.Trash == 0 {
		return nil
	}
	moving := map[imageID]bool{}
	for e, listed := range r.entries {
		if r.deleted[e] && (e < r.revisions || !r.expiredInTrash(listed.image)) {
			r.addFamily(moving, listed.image)
		}
	}
	return moving
}

// WithTrash returns the same review under a policy that moves what it deletes to the trash.
func (r *Review) WithTrash(age model.Duration) *Review {
	policy := r.policy
	policy.Trash = age
	return r.WithPolicy(policy)
}
