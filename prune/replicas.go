package prune

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// replicas lets one pod stand for all that differ from it only in name and age.
// Only its references are resolved, so holds do not grow as tags times pods.
// The key is a reference of that pod; the value is the same reference of each
// other pod, by name.
type replicas map[*model.Reference][]*model.Reference

// foldReplicas returns the references of each user that is left to resolve, in their order.
func foldReplicas(refs []model.Reference) (users [][]model.Reference, folded replicas) {
	seed := maphash.MakeSeed()
	byHash, alike := map[uint64]int{}, map[int][][]model.Reference{}
	for own := range referencesByUser(refs) {
		// The age of a pod that is not active can decide what it holds.
		if user := own[0].User; user.Kind == "Pod" && user.Phase == model.Active {
			hash := hashReplica(seed, own)
			if first, seen := byHash[hash]; seen && areReplicas(users[first], own) {
				alike[first] = append(alike[first], own)
				continue
			}
			byHash[hash] = len(users)
		}
		users = append(users, own)
	}
	folded = replicas{}
	for first, pods := range alike {
		pods = append(pods, users[first])
		slices.SortFunc(pods, func(a, b []model.Reference) int { return cmp.Compare(a[0].User.Name, b[0].User.Name) })
		users[first] = pods[0]
		for i := range pods[0] {
			for _, pod := range pods[1:] {
				folded[&pods[0][i]] = append(folded[&pods[0][i]], &pod[i])
			}
		}
	}
	return users, folded
}

func referencesByUser(refs []model.Reference) iter.Seq[[]model.Reference] {
	return func(yield func([]model.Reference) bool) {
		start := 0
		for end := 1; end <= len(refs); end++ {
			if end < len(refs) && refs[end].User == refs[start].User {
				continue
			}
			if !yield(refs[start:end]) {
				return
			}
			start = end
		}
	}
}

// anonymous returns the user without what replicas may differ in.
func anonymous(user model.User) model.User {
	user.Name, user.Created = "", time.Time{}
	return user
}

func withoutUser(ref model.Reference) model.Reference {
	ref.User = nil
	return ref
}

func hashReplica(seed maphash.Seed, refs []model.Reference) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, anonymous(*refs[0].User))
	for _, ref := range refs {
		maphash.WriteComparable(&h, withoutUser(ref))
	}
	return h.Sum64()
}

func areReplicas(a, b []model.Reference) bool {
	return anonymous(*a[0].User) == anonymous(*b[0].User) &&
		slices.EqualFunc(a, b, func(x, y model.Reference) bool { return withoutUser(x) == withoutUser(y) })
}

// standsFor yields the reference, and then the same one of each replica.
func (folded replicas) standsFor(ref *model.Reference) iter.Seq[*model.Reference] {
	return func(yield func(*model.Reference) bool) {
		if yield(ref) {
			slices.Values(folded[ref])(yield)
		}
	}
}

// count returns the number of references that ref stands for.
func (folded replicas) count(ref *model.Reference) int { return 1 + len(folded[ref]) }

// holding returns every reference that holds something, however weakly.
func (r *resolved) holding() map[*model.Reference]bool {
	holding := map[*model.Reference]bool{}
	for _, h := range r.holds {
		if holding[h.ref] {
			continue
		}
		for ref := range r.replicas.standsFor(h.ref) {
			holding[ref] = true
		}
	}
	return holding
}

// unfold gives each replica the faults of the pod that stands for it.
func (folded replicas) unfold(faults []fault) (all []fault) {
	for _, f := range faults {
		for ref := range folded.standsFor(f.ref) {
			all = append(all, fault{ref, f.verdict, f.problem})
		}
	}
	return all
}
