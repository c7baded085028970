package policy

import (
	"reflect"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Decide reviews a snapshot under the policy as it is now. The approval is that
// of Options.Signed, and nil without one.
func (l *Layers) Decide(snapshot *model.Snapshot, approval *prune.Approval) (*prune.Review, error) {
	now, err := l.read(snapshot.Cluster, snapshot.Pruner)
	if err != nil {
		return nil, err
	}
	if l.signed != nil {
		policy := *l.signed
		policy.Pins = now.pins
		review := approval.Narrow(snapshot, policy)
		return l.tighten(review, review, now), nil
	}
	policy := l.flags.overFile(now.files[0])
	policy.Pins = now.pins
	if l.Name() != "" {
		policy.Basis = basisOf(now.files[0], policy)
	}
	return prune.New(snapshot, l.flags.cited(policy, now.files[0])), nil
}

// Redecide carries into a review the edits since it was decided, and keeps its
// toggles. It leaves its argument unchanged.
func (l *Layers) Redecide(review *prune.Review) (*prune.Review, error) {
	now, err := l.read(review.Snapshot().Cluster, review.Snapshot().Pruner)
	if err != nil {
		return nil, err
	}
	policy := review.Policy()
	policy.Pins = now.pins
	if l.signed == nil {
		policy.Trash = valueOr(l.flags.Trash, now.files[0].Trash)
		if policy.Basis == nil && l.Name() != "" {
			policy.Basis = &model.PolicyBasis{} // the file was saved since
		}
		if policy.Basis != nil {
			policy = l.flags.follow(policy, now.files[0])
		}
		return withPolicy(review, l.flags.cited(policy, now.files[0])), nil
	}
	review = withPolicy(review, policy)
	// What only a toggle keeps may go again after an undo.
	untoggled := review.Clone()
	untoggled.Reset()
	return l.tighten(review, untoggled, now), nil
}

func withPolicy(review *prune.Review, policy model.Policy) *prune.Review {
	if reflect.DeepEqual(policy, review.Policy()) {
		return review
	}
	return review.WithPolicy(policy)
}

// tighten makes the review of a saved plan keep what any later policy or flag keeps.
func (l *Layers) tighten(review, untoggled *prune.Review, now reading) *prune.Review {
	policy := review.Policy()
	policies := append(l.since(*l.signed, now), laterPolicy{l.flags.raiseTags(*l.signed), "a flag"})
	for _, file := range now.files {
		policy.Trash = max(policy.Trash, file.Trash)
	}
	floor := 0
	for _, p := range policies {
		floor = max(floor, p.policy.KeepTagRevisions)
		policy.KeepYoungerThan = max(policy.KeepYoungerThan, p.policy.KeepYoungerThan)
	}
	if policy.KeepTagRevisions > floor {
		policies = append(policies, laterPolicy{policy, "a higher count of revisions"})
	}
	policy.KeepTagRevisions = max(policy.KeepTagRevisions, floor)
	policy.Pins = slices.Concat(now.pins, approvedIn(untoggled, *l.signed, isDeleted).newlyKept(policies), l.keptUntagged(review.Snapshot(), policies))
	return withPolicy(review, policy)
}

// keptUntagged pins the images of a saved plan's removed revisions that a later policy keeps.
func (l *Layers) keptUntagged(snapshot *model.Snapshot, policies []laterPolicy) []model.Pin {
	// The approval applies the count and the age of the flags only to what is listed.
	before := *l.signed
	before.KeepTagRevisions, before.KeepYoungerThan = l.planned.KeepTagRevisions, l.planned.KeepYoungerThan
	if !slices.ContainsFunc(policies, func(p laterPolicy) bool { return p.differsFrom(before) }) {
		return nil
	}
	return alreadyRemoved(snapshot, before).newlyKept(policies)
}

func isDeleted(row prune.Row) bool { return row.Verdict == model.VerdictDelete }

// since returns a policy as each source's edits have left it.
func (l *Layers) since(policy model.Policy, now reading) (policies []laterPolicy) {
	for i, s := range l.sources() {
		edited, name := policy, s.name
		switch {
		case s.name == "":
			continue
		case l.signed != nil && !s.ofPlan:
			edited.Basis = &model.PolicyBasis{}
		case policy.Basis == nil:
			edited.Basis = guessBasis(policy, now.files[i])
		}
		if name == Cluster {
			name = fromPruner
		}
		policies = append(policies, laterPolicy{l.flags.follow(edited, now.files[i]), name})
	}
	return policies
}

// Watch is for a run that carries a review out. Each call of the result reads
// everything again, and returns the pins, with one more for each entry that an
// edit has come to keep. Its argument is the ImagePruner as last seen.
func (l *Layers) Watch(review *prune.Review) func(*model.ScheduledPruner) ([]model.Pin, error) {
	cluster, policy := review.Snapshot().Cluster, review.Policy()
	if l.signed != nil {
		policy = *l.signed
	}
	// The edits are judged on the reviewed snapshot, which still lists what the
	// run removes. With no source to edit, that snapshot is not held.
	var deleted approvedEntries
	if len(l.sources()) > 1 || l.Name() != "" {
		deleted = approvedIn(review, policy, isDeleted)
	}
	var judged []laterPolicy
	var kept []model.Pin
	return func(pruner *model.ScheduledPruner) ([]model.Pin, error) {
		now, err := l.read(cluster, pruner)
		if err != nil {
			return nil, err
		}
		if policies := l.since(policy, now); !reflect.DeepEqual(policies, judged) {
			judged, kept = policies, deleted.newlyKept(policies)
			if l.signed != nil && deleted.snapshot != nil {
				kept = append(kept, l.keptUntagged(deleted.snapshot, policies)...)
			}
		}
		return slices.Concat(now.pins, kept), nil
	}
}
