package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// toggle is the user's choice for an entry.
type toggle uint8

const (
	noToggle toggle = iota
	keepToggle
	deleteToggle
	// standingKeep is a keep of an entry that the policy keeps too, so far.
	standingKeep
)

func (t toggle) keeps() bool { return t == keepToggle || t == standingKeep }

// overrules reports whether the toggle shows as a change by the user.
func (t toggle) overrules() bool { return t == keepToggle || t == deleteToggle }

type toggleChange struct {
	e  Entry
	to toggle
}

// Toggle flips an entry between keep and delete. It returns false, and changes
// nothing, if the entry is locked.
func (r *Review) Toggle(e Entry) bool {
	if r.locked(e) {
		return false
	}
	r.applyUndoably([]toggleChange{r.changeTo(e, !r.deleted[e])})
	return true
}

// Mark marks the entries for deletion, but for the locked ones. It returns the
// number that it changed.
func (r *Review) Mark(entries []Entry) int {
	var changes []toggleChange
	for _, e := range entries {
		if !r.deleted[e] && !r.locked(e) {
			changes = append(changes, r.changeTo(e, true))
		}
	}
	return r.applyUndoably(changes)
}

// Reset drops every toggle, and returns how many there were. It can be undone.
func (r *Review) Reset() int {
	var changes []toggleChange
	for e, t := range r.toggles {
		if t != noToggle {
			changes = append(changes, toggleChange{Entry(e), noToggle})
		}
	}
	return r.applyUndoably(changes)
}

// Undo takes back the last Toggle, ToggleGroup, Keep, Mark or Reset. It returns the
// entries that this changed, none if there was nothing to undo.
func (r *Review) Undo() []Entry {
	if len(r.history) == 0 {
		return nil
	}
	last := r.history[len(r.history)-1]
	r.history = r.history[:len(r.history)-1]
	return r.visible(r.setToggles(last))
}

// Changed returns the toggled entries.
func (r *Review) Changed() []Entry {
	var changed []Entry
	for e, t := range r.toggles {
		if t.overrules() {
			changed = append(changed, Entry(e))
		}
	}
	return changed
}

// changeTo returns the change that gives e the verdict. It leaves no toggle where the policy agrees.
func (r *Review) changeTo(e Entry, deleted bool) toggleChange {
	switch {
	case deleted == r.policyDeletes(e):
		return toggleChange{e, noToggle}
	case deleted:
		return toggleChange{e, deleteToggle}
	}
	return toggleChange{e, keepToggle}
}

func (r *Review) applyUndoably(changes []toggleChange) int {
	if len(changes) == 0 {
		return 0
	}
	undo := r.setToggles(changes)
	slices.Reverse(undo)
	r.history = append(r.history, undo)
	return len(r.visible(undo))
}

// visible returns the entries whose change shows, given what each had before.
// If none shows, it returns them all.
func (r *Review) visible(before []toggleChange) (entries []Entry) {
	for _, c := range before {
		if c.to.overrules() || r.toggles[c.e].overrules() {
			entries = append(entries, c.e)
		}
	}
	if entries == nil {
		return entriesOf(before)
	}
	return entries
}

// setToggles makes the changes, and returns what each entry had before.
func (r *Review) setToggles(changes []toggleChange) []toggleChange {
	before := make([]toggleChange, len(changes))
	for i, c := range changes {
		before[i] = toggleChange{c.e, r.toggles[c.e]}
		if before[i].to.overrules() {
			r.countToggle(c.e, -1)
		}
		r.toggles[c.e] = c.to
		if c.to.overrules() {
			r.countToggle(c.e, 1)
		}
	}
	r.redecide(entriesOf(changes))
	return before
}

func (r *Review) countToggle(e Entry, delta int) {
	r.forGroupAndParents(r.entries[e].group, func(g Group) { r.groupCounts[g].changed += delta })
}

func entriesOf(changes []toggleChange) []Entry {
	entries := make([]Entry, len(changes))
	for i, c := range changes {
		entries[i] = c.e
	}
	return entries
}

// WithSnapshot decides a later snapshot, and carries the toggles over, though
// not their history. A mark is dropped if its revision has since become its
// tag's newest or gained a mention: the user has not seen that.
func (r *Review) WithSnapshot(snapshot *model.Snapshot) *Review {
	return newReview(newCatalog(snapshot), r.policy, r.mode).decideWithTogglesOf(r)
}

// WithTogglesOf decides r again with the toggles of an earlier review in place of
// its own. They carry over as in WithSnapshot.
func (r *Review) WithTogglesOf(earlier *Review) *Review {
	return newReview(r.catalog, r.policy, r.mode).decideWithTogglesOf(earlier)
}

func (r *Review) decideWithTogglesOf(earlier *Review) *Review {
	toggled := map[revisionKey]Entry{}
	for e, t := range earlier.toggles {
		if t != noToggle {
			toggled[earlier.identify(Entry(e)).key()] = Entry(e)
		}
	}
	if len(toggled) > 0 {
		r.inheritKeeps(Cluster, earlier, Cluster)
	}
	for e := Entry(0); len(toggled) > 0 && int(e) < len(r.entries); e++ {
		now := r.identify(e)
		old, ok := toggled[now.key()]
		if !ok {
			continue
		}
		seen := earlier.mentions(old)
		unseen := func(m mention) bool { return !slices.Contains(seen, m) }
		if earlier.toggles[old].keeps() || (now.position != 1 || earlier.identify(old).position == 1) && !slices.ContainsFunc(r.mentions(e), unseen) {
			r.toggles[e] = earlier.toggles[old]
		}
	}
	r.decide()
	return r
}
