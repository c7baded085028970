package prune

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Workload is a top owner, with the entries that it and all that it owns hold.
type Workload struct {
	model.Workload
	Holds []Held
}

// Held is one entry that a workload holds.
type Held struct {
	Entry Entry
	// State is active if any of the workload's objects that hold the entry is.
	State model.State
	// Alone is set when no other workload holds it.
	Alone bool
}

// Workloads returns those that use or mention an entry, by what they would free.
// It takes time in step with the cluster.
func (r *Review) Workloads() []Workload {
	workloads, release := r.gatherWorkloads(), r.newRelease()
	for i := range workloads {
		r.addCosts(&workloads[i], release)
	}
	workloads = slices.DeleteFunc(workloads, func(w Workload) bool { return len(w.Holds) == 0 })
	slices.SortFunc(workloads, func(a, b Workload) int {
		if a.Frees != b.Frees {
			return cmp.Compare(b.Frees, a.Frees)
		}
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Source, b.Source))
	})
	return workloads
}

// FindWorkloads returns the workloads that are, or own, an object that matches.
func (r *Review) FindWorkloads(matches func(model.ObjectID) bool) (found []Workload) {
	if len(r.holds) == 0 || matches == nil {
		return nil
	}
	index, release := r.ownerIndex(), r.newRelease()
	wanted := make([]bool, len(index.workloads))
	for ref := range r.holding() {
		if place, owned := index.places[ref.User]; owned && !wanted[place.workload] {
			wanted[place.workload] = matches(index.workloads[place.workload].ObjectID)
			for replica := range r.replicas.standsFor(ref) {
				wanted[place.workload] = wanted[place.workload] || matches(replica.User.ObjectID)
			}
		}
	}
	for i, w := range r.gatherWorkloads() {
		if wanted[i] && len(w.Holds) > 0 {
			r.addCosts(&w, release)
			found = append(found, w)
		}
	}
	return found
}

// gatherWorkloads returns one for each of the owner index, with no costs yet.
func (r *Review) gatherWorkloads() []Workload {
	index := r.ownerIndex()
	workloads := make([]Workload, len(index.workloads))
	for i, id := range index.workloads {
		workloads[i].Workload = model.Workload{ObjectID: id.ObjectID, Source: id.source, State: model.StateRollback, OnlyMentions: true}
	}
	counted := map[*model.User]bool{}
	var holders []*Workload
	for e := range Entry(len(r.entries)) {
		holders = holders[:0]
		for _, h := range r.resolved.holdsOn(e) {
			if r.holdStrength(h) == model.Record {
				continue
			}
			user, state := h.ref.User, r.stateOf(h.ref.User)
			w := &workloads[index.places[user].workload]
			if len(w.Holds) == 0 || w.Holds[len(w.Holds)-1].Entry != e {
				w.Holds, holders = append(w.Holds, Held{Entry: e, State: state}), append(holders, w)
			}
			held := &w.Holds[len(w.Holds)-1]
			held.State, w.State, w.LastRun = min(held.State, state), min(w.State, state), later(w.LastRun, user.LastRun)
			w.OnlyMentions = w.OnlyMentions && r.holdStrength(h) == model.Mentioned
			if user.Kind == "Pod" && !counted[user] {
				counted[user] = true
				w.Pods += r.replicas.count(h.ref)
			}
		}
		if len(holders) == 1 {
			holders[0].Holds[len(holders[0].Holds)-1].Alone = true
		}
	}
	return workloads
}

func (r *Review) addCosts(w *Workload, release *release) {
	var alone, idle []Entry
	var rollbacks []imageID
	for _, held := range w.Holds {
		if held.State == model.StateRollback {
			rollbacks = append(rollbacks, r.entries[held.Entry].image)
		}
		if held.Alone {
			alone = append(alone, held.Entry)
		}
		if held.Alone && held.State != model.StateActive {
			idle = append(idle, held.Entry)
		}
	}
	slices.Sort(rollbacks)
	w.Rollbacks = len(slices.Compact(rollbacks))
	w.Frees, w.IdleFrees = release.frees(alone), release.frees(idle)
}
