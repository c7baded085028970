package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

func (r *Review) decide() {
	r.decideEveryEntry()
	r.counters = newCounters(r.catalog)
	for e := range Entry(len(r.entries)) {
		r.countEntry(e, holdChange(false, !r.deleted[e]))
		if r.toggles[e].overrules() {
			r.countToggle(e, 1)
		}
		r.showKeep(e)
	}
	for image := range imageID(len(r.images)) {
		r.countImage(image, holdChange(false, r.holdsImage(image)))
	}
}

func (r *Review) decideEveryEntry() {
	all := make([]Entry, len(r.entries))
	for i := range all {
		all[i] = Entry(i)
	}
	r.rules, r.deleted = make([]RuleSet, len(all)), slices.Repeat([]bool{true}, len(all))
	r.settled = setWhere(func(row rule) bool { return row.when != nil && !row.when(r) })
	r.decideEntries(all)
}

func (r *Review) holdsImage(id imageID) bool {
	_, held := r.imageReason(id)
	return held
}

func (r *Review) evaluate(e Entry) RuleSet {
	r.scratch.load(r, e)
	return r.rules[e]&r.settled | r.scratch.applyingExcept(r.settled)
}

// imageReason tells why an Image stays even when all its entries go. An
// untagged image has these rules on its entry, where the user can overrule them.
func (r *Review) imageReason(id imageID) (model.Reason, bool) {
	switch {
	case r.isUntagged(id):
		return model.Reason{}, false
	case r.waitingEntry(id) != nil:
		return trashReason(r.waitingEntry(id)), true
	case r.registry != nil && r.unlistedIn[id].Namespace != "":
		return model.Reason{Rule: model.RuleListed, Detail: "an untagged manifest of " + r.unlistedIn[id].String()}, true
	case r.policy.Namespace != "":
		return model.Reason{Rule: model.RuleNamespace, Detail: r.policy.Namespace}, true
	case r.policy.UntagOnly:
		return model.Reason{Rule: model.RuleUntagOnly}, true
	case r.policy.KeepImported && !r.images[id].Managed:
		return model.Reason{Rule: model.RuleImported}, true
	}
	return r.mode.imageReason(r, id)
}

// locked reports whether e stays whatever the user says.
func (r *Review) locked(e Entry) bool {
	return r.rules[e]&locking != 0 || r.mode.newGuards(r, e) != 0
}

// policyDeletes is the verdict before any toggle.
func (r *Review) policyDeletes(e Entry) bool { return r.mode.deletes(r.rules[e]) }

// goes gives the verdict: a lock, then the user's toggle, then the policy.
func (r *Review) goes(e Entry) bool {
	switch {
	case r.locked(e):
		return false
	case r.toggles[e] != noToggle:
		return r.toggles[e] == deleteToggle
	}
	return r.policyDeletes(e)
}

// decideEntries gives the entries, which must all be marked as deleted, and their
// dependents their verdicts. Starting from deleted, two entries that hold only
// each other both go.
func (r *Review) decideEntries(entries []Entry) {
	var again []Entry
	decideOne := func(e Entry) {
		wasDeleted := r.deleted[e]
		r.rules[e] = r.evaluate(e)
		r.lockIfShared(e)
		r.deleted[e] = wasDeleted && r.goes(e)
		if wasDeleted && !r.deleted[e] {
			again = r.dependentsOf(again, e)
		}
	}
	for _, e := range entries {
		decideOne(e)
	}
	for i := 0; i < len(again); i++ {
		decideOne(again[i])
	}
}

// redecide decides the entries and all that depend on them anew, and counts
// what changed.
func (r *Review) redecide(changed []Entry) {
	var images imageChanges
	r.redecideRows(changed, &images)
	r.countImages(&images)
}

// redecideRows leaves the images to be counted later, since no verdict looks at their counts.
func (r *Review) redecideRows(changed []Entry, images *imageChanges) {
	if r.queued == nil {
		r.queued = make([]bool, len(r.entries))
	}
	affected, wasDeleted := make([]Entry, 0, len(changed)), make([]bool, 0, len(changed))
	enqueue := func(entries []Entry) {
		for _, e := range entries {
			if !r.queued[e] {
				affected, wasDeleted = append(affected, e), append(wasDeleted, r.deleted[e])
				r.queued[e], r.deleted[e] = true, true
			}
		}
	}
	enqueue(changed)
	var dependents []Entry
	for i := 0; i < len(affected); i++ {
		dependents = r.dependentsOf(dependents[:0], affected[i])
		enqueue(dependents)
	}
	r.decideEntries(affected)
	for i, e := range affected {
		r.queued[e] = false
		delta := holdChange(!wasDeleted[i], !r.deleted[e])
		r.countRow(e, delta)
		images.add(r.entries[e].image, delta)
		r.showKeep(e)
	}
}

// firstKept returns the first of the entries that stays, or none.
func (r *Review) firstKept(entries []Entry) Entry {
	for _, e := range entries {
		if !r.deleted[e] {
			return e
		}
	}
	return none
}
