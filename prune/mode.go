package prune

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// mode is all that differs between a review under the policy alone and one under
// an Approval. Clones share a mode, so it holds no verdict and no toggle.
type mode interface {
	// bind returns the same mode for another review, before that is decided.
	bind(*Review) mode
	// deletes is the verdict on an entry with these rules, before any lock or toggle.
	deletes(RuleSet) bool
	// planRule is RuleInPlan or RuleNotInPlan, and empty where there is no plan.
	planRule(Entry) model.Rule
	// difference tells how an entry differs from what was approved, if it does.
	difference(*subject) string
	// newGuards returns the needs that have come up since the entry was approved.
	newGuards(*Review, Entry) RuleSet
	// imageReason tells why an Image stays, where no setting of the policy's scope keeps it.
	imageReason(*Review, imageID) (model.Reason, bool)
	// keepsManifest tells whether any registry keeps a manifest in one repository, though its entries go.
	keepsManifest(*Review, model.ManifestRef, imageID) bool
	// approvalFor returns the upper bound on an edit of the stream.
	approvalFor(*Review, model.StreamName) *Approval
	spared(*Review) []model.Event
	shortfall(*Review) (expectedBytes int64, causes []string)
}

// underPolicy is the mode of a review that New made.
type underPolicy struct{}

func (m underPolicy) bind(*Review) mode                 { return m }
func (underPolicy) planRule(Entry) model.Rule           { return "" }
func (underPolicy) difference(*subject) string          { return "" }
func (underPolicy) newGuards(*Review, Entry) RuleSet    { return 0 }
func (underPolicy) spared(*Review) []model.Event        { return nil }
func (underPolicy) shortfall(*Review) (int64, []string) { return 0, nil }

// With no rule at all, an entry stays.
func (underPolicy) deletes(set RuleSet) bool { return set&keeping == 0 && set&deleting != 0 }

func (underPolicy) imageReason(r *Review, id imageID) (model.Reason, bool) {
	switch age := r.age(r.images[id].Created); {
	case r.belowExpiredIndex(id):
	case !r.agesAlone(id):
	case r.isYoung(age):
		return model.Reason{Rule: model.RuleKeepYoungerThan, Age: age, MaxAge: time.Duration(r.policy.KeepYoungerThan)}, true
	case r.firstListing[id] == none && age < r.pushGrace():
		return model.Reason{Rule: model.RuleBeingPushed, Age: age, MaxAge: r.pushGrace()}, true
	}
	return model.Reason{}, false
}

// approvalFor approves what the review deletes in the stream.
func (underPolicy) approvalFor(r *Review, name model.StreamName) *Approval {
	var revisions []model.PlanRevision
	for _, e := range r.Find(model.Target{Stream: name}) {
		revisions = append(revisions, r.planRevision(e, nil))
	}
	return Approve(model.Plan{Taken: r.snapshot.Taken, Revisions: slices.Values(revisions)})
}
