package prune

import (
	"time"

	"github.com/prune-review/prune-review/model"
)

// mention is one string in one object.
type mention struct {
	object            model.ObjectID
	source, reference string
}

func (r *Review) mentions(e Entry) []mention {
	var all []mention
	for _, h := range r.holdsOn(e) {
		if r.holdStrength(h) == model.Mentioned {
			for ref := range r.replicas.standsFor(h.ref) {
				all = append(all, mention{ref.User.ObjectID, ref.User.Source, ref.Text})
			}
		}
	}
	return all
}

// Approval is an upper bound on what may be deleted. It never changes.
type Approval struct {
	taken     time.Time
	tags      map[tagKey]*tagGrant
	digests   digestTable
	overruled map[mention]bool
	// manifests holds what each repository loses. It is nil unless the plan is for any registry.
	manifests map[model.ManifestRef]bool
	expected  expectation
	// guards are the keeping rules that spare an approved entry, if they have
	// come to apply since it was approved.
	guards RuleSet
}

var (
	// needRules say that something needs an entry. The rules of count and age are
	// not among them, since each push changes the positions, and time passes.
	needRules = setOf(model.RuleMentioned, model.RuleSignature, model.RuleAlias, model.RuleMissingRequest,
		model.RuleTagStays, model.RuleImportedAgain, model.RuleImported)
	// Where only these empty a tag, its spec entry stays, as with oc.
	ocRules       = setOf(model.RuleOldRevision, model.RuleOverSizeLimit, model.RuleMissingImage)
	wholeTagRules = setOf(model.RulePruneTags, model.RuleSignedGoes)
	marked        = setOf(model.RuleMarkedByUser)
	tagDue        = setOf(model.RulePruneTags)
	imageMissing  = setOf(model.RuleMissingImage)
	keptByUser    = setOf(model.RuleKeptByUser)
)

func newApproval(taken time.Time) *Approval {
	return &Approval{taken: taken, tags: map[tagKey]*tagGrant{}, overruled: map[mention]bool{}, guards: needRules}
}

// noteOverruled notes the mentions that the approver overruled, and returns the rules.
func (a *Approval) noteOverruled(reasons []model.Reason) RuleSet {
	for _, reason := range reasons {
		if reason.Rule == model.RuleMentioned {
			for _, u := range reason.UsedBy {
				a.overruled[mention{u.Object(), u.Source, u.Reference}] = true
			}
		}
	}
	return rulesOf(reasons)
}

func rulesOf(reasons []model.Reason) (set RuleSet) {
	for i := range reasons {
		set |= ruleNamed[reasons[i].Rule]
	}
	return set
}

// imageGrant returns nil unless the plan deletes the image.
func (a *Approval) imageGrant(digest model.Digest) *grant {
	if listed := a.digests.find(digest); listed != nil && listed.deletesImage() {
		return &listed.grant
	}
	return nil
}

// covers reports whether the image is approved, and is still the one that was.
func (a *Approval) covers(image *model.Image) bool {
	return a.imageGrant(image.Digest) != nil && !image.Created.After(a.taken)
}

// keepsImage reports whether the plan lists the image as one that stays.
func (a *Approval) keepsImage(digest model.Digest) bool {
	listed := a.digests.find(digest)
	return listed != nil && listed.imageStays
}
