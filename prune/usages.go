package prune

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// briefUsages is the length to which a long list of usages is cut.
const briefUsages = 20

// cutter says whether a rule's long list of usages is cut. With nil, none is.
type cutter func(model.Strength, []hold) bool

func cutAll(model.Strength, []hold) bool { return true }

// cutRepeats returns a cutter that leaves each list whole the first time. Mentions
// always stay whole: an approval reads from a plan which ones were overruled.
func cutRepeats() cutter {
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	return func(strength model.Strength, holds []hold) bool {
		if strength == model.Mentioned {
			return false
		}
		var list maphash.Hash
		list.SetSeed(seed)
		for _, h := range holds {
			maphash.WriteComparable(&list, h.ref)
		}
		repeated := seen[list.Sum64()]
		seen[list.Sum64()] = true
		return repeated
	}
}

// compareHolds puts first the users that a person would change: a deployment
// before its replica sets and its pods.
func compareHolds(a, b hold) int {
	x, y := a.ref.User, b.ref.User
	if x == y {
		return cmp.Compare(a.ref.Field, b.ref.Field)
	}
	return cmp.Or(cmp.Compare(remoteness(x), remoteness(y)), cmp.Compare(x.Source, y.Source),
		cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name), cmp.Compare(a.ref.Field, b.ref.Field))
}

func remoteness(u *model.User) int {
	switch {
	case u.Kind == "Pod":
		return 2
	case u.Phase != model.Active, u.Kind == "ReplicaSet", u.Kind == "ReplicationController":
		return 1
	}
	return 0
}

func usersOf(strength model.Strength) func(*subject) model.Reason {
	return func(s *subject) model.Reason {
		holds := s.review.holdsOn(s.e)
		if other := func(h hold) bool { return s.review.holdStrength(h) != strength }; slices.ContainsFunc(holds, other) {
			holds = slices.DeleteFunc(slices.Clone(holds), other)
		}
		return s.usedBy(strength, holds)
	}
}

func requestFacts(s *subject) model.Reason {
	return s.usedBy(model.InUse, s.tag.stream.missingRequests)
}

func (s *subject) usedBy(strength model.Strength, holds []hold) model.Reason {
	folded := s.review.replicas
	if s.cut != nil {
		if total := folded.total(holds); total.References > briefUsages && s.cut(strength, holds) {
			return model.Reason{UsedBy: folded.firstUsages(holds, briefUsages), UsedByTotal: total}
		}
	}
	return model.Reason{UsedBy: folded.usages(holds)}
}

// total counts the usages of sorted holds.
func (folded replicas) total(holds []hold) (total model.UsageTotal) {
	for i, h := range holds {
		n := folded.count(h.ref)
		total.References += n
		if i == 0 || h.ref.User != holds[i-1].ref.User {
			total.Objects += n
			if h.ref.User.Kind == "Pod" {
				total.Pods += n
			}
		}
	}
	return total
}

// usages lists sorted holds, with those of the replicas.
func (folded replicas) usages(holds []hold) []model.Usage {
	return folded.firstUsages(holds, math.MaxInt)
}

// firstUsages returns the start of usages. It need look no further than that many
// holds and replicas, since a pod sorts before the replicas that it stands for.
func (folded replicas) firstUsages(holds []hold, most int) (list []model.Usage) {
	all := slices.Clone(holds[:min(most, len(holds))])
	for _, h := range all {
		others := folded[h.ref]
		for _, ref := range others[:min(most, len(others))] {
			all = append(all, hold{ref: ref, via: h.via})
		}
	}
	slices.SortStableFunc(all, compareHolds)
	for _, h := range all[:min(most, len(all))] {
		list = append(list, usage(h.ref, h.via))
	}
	return list
}

func usage(ref *model.Reference, via *route) model.Usage {
	user := ref.User
	return model.Usage{
		Kind: user.Kind, Group: user.Group, Namespace: user.Namespace, Name: user.Name, Source: user.Source,
		Field: ref.Field, Reference: ref.Text, Via: via.steps(),
	}
}
