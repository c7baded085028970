package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// release works out what the policy would free if nothing held some entries. Its
// review disregards holds, so it must never leave this type.
type release struct{ review *Review }

func (r *Review) newRelease() *release {
	trial, catalog := r.Clone(), *r.catalog
	catalog.released = make([]bool, len(r.entries))
	trial.catalog = &catalog
	return &release{trial}
}

// frees returns the bytes that would go beyond the plan.
func (t *release) frees(entries []Entry) int64 {
	if len(entries) == 0 {
		return 0
	}
	without := t.decide(entries, true)
	return without - t.decide(entries, false)
}

func (t *release) decide(entries []Entry, released bool) (freed int64) {
	for _, e := range entries {
		t.review.released[e] = released
	}
	t.review.redecide(entries)
	return t.review.Summary().FreedBytes
}

// IdleCost returns what the policy would free, beyond the plan, if every idle
// workload and rollback revision were gone, and how many workloads hold those images.
func (r *Review) IdleCost() (bytes int64, workloads int) {
	active := func(h hold) bool {
		return r.stateOf(h.ref.User) == model.StateActive && r.holdStrength(h) != model.Record
	}
	var idle []Entry
	for e := range Entry(len(r.entries)) {
		if r.Idle(e) && !slices.ContainsFunc(r.holdsOn(e), active) {
			idle = append(idle, e)
		}
	}
	if len(idle) == 0 {
		return 0, 0
	}
	trial, index, holders := r.newRelease(), r.ownerIndex(), map[int32]bool{}
	bytes = trial.decide(idle, true) - r.Summary().FreedBytes
	for _, e := range idle {
		for _, h := range r.resolved.holdsOn(e) {
			if trial.review.deleted[e] && r.holdStrength(h) != model.Record {
				holders[index.places[h.ref.User].workload] = true
			}
		}
	}
	return bytes, len(holders)
}
