package prune

import (
	"cmp"
	"iter"

	"github.com/prune-review/prune-review/model"
)

// UnseenNeed is one reason to keep a revision that oc adm prune images does not know.
type UnseenNeed struct {
	Stream model.StreamName
	Digest model.Digest
	// Rule is RuleInUse, RuleMentioned, RulePinned or RulePointedAt; or empty
	// where the policy keeps more than oc.
	Rule model.Rule
	// User is set for RuleInUse and RuleMentioned. Indirect is set when its
	// reference leads here by other steps, such as a mirror set.
	User     *model.User
	Indirect bool
	// Pin is one of the policy's, or nil for that of a team.
	Pin *model.Pin
}

var (
	policyKeeps = keeping&^mentioned | excluded
	excluded    = setOf(model.RuleExclude)
	keptByAge   = setOf(model.RuleKeepYoungerThan, model.RuleYoungStream)
	keptByCount = setOf(model.RuleKeepTagRevisions)
)

// UnseenNeeds yields every need of every revision that has an Image, whatever
// the toggles say. A need that oc cannot see is yielded even while oc keeps the
// revision for another reason, since that may end at any time.
func (r *Review) UnseenNeeds() iter.Seq[UnseenNeed] {
	return func(yield func(UnseenNeed) bool) {
		pins := map[Entry][]*model.Pin{}
		for i, pin := range r.policy.Pins {
			if pin.HoldsAt(r.snapshot.Taken) {
				for _, e := range r.pinnedBy(pin) {
					pins[e] = append(pins[e], &r.policy.Pins[i])
				}
			}
		}
		for e := range Entry(r.revisions) {
			if r.entries[e].image == none {
				continue // oc drops such a revision, whatever names it
			}
			id := r.identify(e)
			for _, need := range r.unseenNeedsOf(e, pins[e]) {
				need.Stream, need.Digest = id.stream, id.digest
				if !yield(need) {
					return
				}
			}
		}
	}
}

func (r *Review) unseenNeedsOf(e Entry, pins []*model.Pin) []UnseenNeed {
	needs := r.unseenUsers(e)
	for _, pin := range pins {
		needs = append(needs, UnseenNeed{Rule: model.RulePinned, Pin: pin})
	}
	if r.teamPinned[e] {
		needs = append(needs, UnseenNeed{Rule: model.RulePinned})
	}
	// oc may keep the pointing tag even if this policy does not.
	if len(r.pointers[e]) > 0 {
		needs = append(needs, UnseenNeed{Rule: model.RulePointedAt})
	}
	if r.keepsMoreThanOC(e) {
		needs = append(needs, UnseenNeed{})
	}
	return needs
}

func (r *Review) unseenUsers(e Entry) (needs []UnseenNeed) {
	seen := func(h hold) bool {
		user := h.ref.User
		return h.seenByOC && user.Source == "" && user.Phase != model.Finished && user.Phase != model.Lost
	}
	// A pod's status repeats the digest of its spec, which oc does see.
	namesDigest := map[*model.User]bool{}
	for _, h := range r.holdsOn(e) {
		if seen(h) && h.by == byDigest {
			namesDigest[h.ref.User] = true
		}
	}
	for _, h := range r.holdsOn(e) {
		if strength := r.holdStrength(h); strength != model.Record && !seen(h) && !namesDigest[h.ref.User] {
			rule := []model.Rule{model.InUse: model.RuleInUse, model.Mentioned: model.RuleMentioned}[strength]
			needs = append(needs, UnseenNeed{Rule: rule, User: h.ref.User, Indirect: h.via != nil})
		}
	}
	return needs
}

// keepsMoreThanOC goes by the ImagePruner's settings even while it is suspended,
// and by oc's defaults where there is none.
func (r *Review) keepsMoreThanOC(e Entry) bool {
	defaults := model.DefaultPolicy()
	oc := cmp.Or(r.snapshot.Pruner, &model.ScheduledPruner{KeepTagRevisions: defaults.KeepTagRevisions, KeepYoungerThan: defaults.KeepYoungerThan})
	t, grounds := r.tagOf(e), r.rules[e]&policyKeeps
	if r.policy.KeepYoungerThan <= oc.KeepYoungerThan {
		grounds &^= keptByAge
	}
	if r.retention[t.id].keepRevisions <= oc.KeepTagRevisions {
		grounds &^= keptByCount
	}
	if int(e-t.head) >= oc.KeepTagRevisions {
		return grounds != 0
	}
	// A tag that is pushed to again and again may pass oc's count before the next run.
	return len(t.Revisions) > 1 && grounds&(keptByCount|keptByAge|excluded) != 0
}
