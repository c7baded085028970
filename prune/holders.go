package prune

import (
	"cmp"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// mostHolders bounds an explanation: a base image may have thousands.
const mostHolders = 50

// Idle reports whether e is in use only by workloads that are idle. It is locked all the same.
func (r *Review) Idle(e Entry) bool {
	if r.rules[e]&inUse != usedByWorkload {
		return false
	}
	return !slices.ContainsFunc(r.holdsOn(e), func(h hold) bool {
		return r.stateOf(h.ref.User) == model.StateActive && r.holdStrength(h) == model.InUse
	})
}

// stateOf takes our own holds for active. They have no replicas, but nobody must
// be advised to delete them as idle.
func (c *catalog) stateOf(user *model.User) model.State {
	if user.Namespace != "" && user.Namespace == c.snapshot.State.Namespace {
		return model.StateActive
	}
	return user.State
}

var usedByWorkload = setOf(model.RuleInUse)

// holders folds the users of e by their top owner, strongest first.
func (r *Review) holders(e Entry) (first []model.Holder, more int) {
	holds := r.holdsOn(e)
	if len(holds) == 0 {
		return nil, 0
	}
	index := r.ownerIndex()
	for strength := range model.Record + 1 {
		var groups [][]hold
		groupOf := map[int32]int{}
		for _, h := range holds {
			if r.holdStrength(h) != strength {
				continue
			}
			place, owned := index.places[h.ref.User]
			group, seen := groupOf[place.workload]
			if !seen || !owned {
				group, groups = len(groups), append(groups, nil)
			}
			if owned {
				groupOf[place.workload] = group
			}
			if len(first)+group < mostHolders {
				groups[group] = append(groups[group], h)
			}
		}
		for _, group := range groups {
			if group == nil {
				more++
			} else {
				first = append(first, r.holder(index, group, strength))
			}
		}
	}
	return first, more
}

// holder sums up the holds of one workload, which it reorders.
func (r *Review) holder(index *ownerIndex, holds []hold, strength model.Strength) model.Holder {
	depth := func(h hold) int32 { return index.places[h.ref.User].depth }
	slices.SortStableFunc(holds, func(a, b hold) int { return cmp.Compare(depth(a), depth(b)) })
	outermost := holds[0].ref.User
	top := idOfUser(outermost)
	if place, owned := index.places[outermost]; owned {
		top = index.workloads[place.workload]
	}
	holder := model.Holder{Workload: top.ObjectID, Source: top.source, Strength: strength, State: r.stateOf(outermost)}
	for i, h := range holds {
		user := h.ref.User
		if user == outermost && len(holder.UsedBy) < briefUsages {
			holder.UsedBy = append(holder.UsedBy, usage(h.ref, h.via))
		}
		if i > 0 && user == holds[i-1].ref.User {
			continue
		}
		holder.State, holder.LastRun = min(holder.State, r.stateOf(user)), later(holder.LastRun, user.LastRun)
		if depth(h) == 0 {
			holder.Replicas = r.replicas.count(h.ref) - 1
		} else {
			holder.Members = addKind(holder.Members, user.Kind, r.replicas.count(h.ref))
		}
	}
	return holder
}

func addKind(counts []model.KindCount, kind string, n int) []model.KindCount {
	if i := slices.IndexFunc(counts, func(c model.KindCount) bool { return c.Kind == kind }); i >= 0 {
		counts[i].Count += n
		return counts
	}
	return append(counts, model.KindCount{Kind: kind, Count: n})
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
