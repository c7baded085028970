package prune

import "slices"

// Keep keeps the entries, under any later policy and snapshot too. It returns
// the number that it changed.
func (r *Review) Keep(entries []Entry) int {
	var changes []toggleChange
	for _, e := range entries {
		if !r.toggles[e].keeps() {
			changes = append(changes, toggleChange{e, standingKeep})
		}
	}
	return r.applyUndoably(changes)
}

// ToggleGroup keeps all of a group, with whatever a later snapshot adds to it,
// or returns it to the policy if the user has kept all that would go. It returns
// the number of entries that it changed.
func (r *Review) ToggleGroup(g Group) int {
	var all []Entry
	var release []toggleChange
	for e := r.groups[g].first; e < r.groups[g].end; e++ {
		all = append(all, e)
		if r.toggles[e].keeps() {
			release = append(release, toggleChange{e, noToggle})
		}
	}
	if r.groupCounts[g].deleted > 0 || len(release) == 0 {
		return r.Keep(all)
	}
	return r.applyUndoably(release)
}

// KeepsAll reports whether the user has kept every entry of a group, apart from
// those that they have marked since.
func (r *Review) KeepsAll(g Group) bool {
	toggles := r.toggles[r.groups[g].first:r.groups[g].end]
	return !slices.Contains(toggles, noToggle) && slices.ContainsFunc(toggles, toggle.keeps)
}

// showKeep turns a standing keep into a visible change once it is all that keeps e.
func (r *Review) showKeep(e Entry) {
	if r.toggles[e] == standingKeep && r.policyDeletes(e) && !r.locked(e) {
		r.toggles[e] = keepToggle
		r.countToggle(e, 1)
	}
}

// inheritKeeps keeps all of each group that the user kept all of in an earlier review.
func (r *Review) inheritKeeps(g Group, earlier *Review, was Group) {
	if earlier.KeepsAll(was) {
		for e := r.groups[g].first; e < r.groups[g].end; e++ {
			r.toggles[e] = standingKeep
		}
		return
	}
	byName := map[string]Group{}
	for _, child := range earlier.groups[was].children {
		byName[earlier.groups[child].name] = child
	}
	for _, child := range r.groups[g].children {
		if was, found := byName[r.groups[child].name]; found {
			r.inheritKeeps(child, earlier, was)
		}
	}
}
