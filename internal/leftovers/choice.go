package leftovers

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// choice is what the user chose for one leftover.
type choice struct {
	keep, marked bool
	// seen has the holds that an approval overruled. A hold that comes up
	// after the approval keeps the object again.
	seen map[holdKey]bool
}

type choices map[model.ObjectID]choice

// holdKey identifies a hold across readings of the cluster.
type holdKey struct {
	rule   model.Rule
	by     model.ObjectID
	detail string
}

func (h hold) key() holdKey {
	if h.by != nil {
		return holdKey{rule: h.rule, by: h.by.ObjectID}
	}
	return holdKey{rule: h.rule, detail: h.detail}
}

func (c choice) overrules(h hold) bool { return (c.marked || c.seen[h.key()]) && !locks(h.rule) }

func approval(holds []hold) choice {
	seen := make(map[holdKey]bool, len(holds))
	for _, h := range holds {
		seen[h.key()] = true
	}
	return choice{seen: seen}
}

// Choose replaces the user's choices, by row, and judges again. A mark on a
// locked row has no effect.
func (r *Review) Choose(actions map[int]model.Action) {
	chosen := choices{}
	for row, action := range actions {
		marked := action == model.Delete
		chosen[r.outcome.leftovers[row].ObjectID] = choice{keep: !marked, marked: marked}
	}
	r.outcome = r.outcome.decide(chosen)
}

// Locked reports whether a row cannot be marked for deletion.
func (r *Review) Locked(row int) bool {
	n := r.outcome.leftovers[row]
	return n.gone || slices.ContainsFunc(r.outcome.holds[n], func(h hold) bool { return locks(h.rule) })
}

// HoldsData reports whether deleting a row destroys more than its manifest restores.
func (r *Review) HoldsData(row int) bool { return holdsData(r.outcome.leftovers[row].ObjectID) }
