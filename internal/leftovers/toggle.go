package leftovers

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// choice is the user's word on one leftover. A mark overrules only the holds
// that the user saw, so a reason that comes up later keeps the object again.
type choice struct {
	uid       string
	keep      bool
	overruled map[holdKey]bool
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

func (c choices) clone() choices {
	cloned := choices{}
	maps.Copy(cloned, c)
	return cloned
}

// NameToType returns what the user must type to mark a row, or "".
func (r *Review) NameToType(row int) string {
	n := r.now.leftovers[row]
	if holdsData(n.ObjectID) && r.now.verdict(n) == model.ObjectKeep && !r.Locked(row) {
		return n.Name
	}
	return ""
}

// Locked reports whether a rule that the user cannot overrule keeps a row.
func (r *Review) Locked(row int) bool {
	return slices.ContainsFunc(r.now.holds[r.now.leftovers[row]], func(h hold) bool { return locks(h.rule) })
}

// Changed reports whether the user has toggled a row.
func (r *Review) Changed(row int) bool {
	_, changed := r.now.choices[r.now.leftovers[row].ObjectID]
	return changed
}

// Toggle flips a row between keep and delete, or says why it cannot.
func (r *Review) Toggle(row int, typed string) error {
	n := r.now.leftovers[row]
	switch {
	case n.gone:
		return errors.New("it is no longer in the cluster")
	case r.now.verdict(n) == model.ObjectDelete:
		r.adopt(r.now.keeping(n))
		return nil
	case holdsData(n.ObjectID) && typed != n.Name && !r.Locked(row):
		return fmt.Errorf("it holds data: type %s to mark it", n.Name)
	}
	// Trying is the only test: an owner may be locked by nothing but a
	// dependent that stays for the owner's sake.
	next := r.now.marking([]*node{n})
	if next.verdict(n) != model.ObjectDelete || holdsData(n.ObjectID) && typed != n.Name {
		reasons := r.now.finding(n).Reasons
		return errors.New("it cannot be marked: " + reasons[0].Message)
	}
	r.adopt(next)
	return nil
}

// Mark marks the rows for deletion, but for those that are locked or hold data.
func (r *Review) Mark(rows []int) {
	var nodes []*node
	for _, row := range rows {
		if n := r.now.leftovers[row]; r.now.verdict(n) == model.ObjectKeep && !holdsData(n.ObjectID) {
			nodes = append(nodes, n)
		}
	}
	next := r.now.marking(nodes)
	if slices.ContainsFunc(nodes, func(n *node) bool { return next.verdict(n) == model.ObjectDelete }) {
		r.adopt(next)
	}
}

// Undo takes back the last change, and reports whether there was one.
func (r *Review) Undo() bool {
	last := len(r.history) - 1
	if last >= 0 {
		r.now, r.history = r.now.settle(r.history[last]), r.history[:last]
	}
	return last >= 0
}

// Reset drops every toggle.
func (r *Review) Reset() {
	if len(r.now.choices) > 0 {
		r.adopt(r.now.settle(nil))
	}
}

// Inherit takes over the toggles of an earlier review. A mark lapses when its
// object has been replaced.
func (r *Review) Inherit(earlier *Review) {
	chosen := earlier.now.choices.clone()
	maps.DeleteFunc(chosen, func(id model.ObjectID, c choice) bool {
		n := r.now.byID[id]
		return n == nil || n.dropped == nil || n.gone || !c.keep && n.UID != c.uid
	})
	r.now = r.now.settle(chosen)
}

func (r *Review) adopt(next *outcome) {
	r.history, r.now = append(r.history, r.now.choices), next
}

// keeping returns the outcome in which n stays: by the rules, if they suffice.
func (o *outcome) keeping(n *node) *outcome {
	chosen := o.choices.clone()
	delete(chosen, n.ObjectID)
	if len(o.holds[n]) == 0 {
		chosen[n.ObjectID] = choice{keep: true}
	}
	return o.settle(chosen)
}

// marking returns the outcome in which those of the nodes go that can.
func (o *outcome) marking(nodes []*node) *outcome {
	chosen := o.choices.clone()
	for _, n := range nodes {
		mark := choice{uid: n.UID, overruled: map[holdKey]bool{}}
		for _, h := range o.holds[n] {
			if !locks(h.rule) && h.rule != model.RuleKeptByUser {
				mark.overruled[h.key()] = true
			}
		}
		chosen[n.ObjectID] = mark
	}
	tried := o.settle(chosen)
	for _, n := range nodes {
		earlier, had := o.choices[n.ObjectID]
		switch stuck := tried.verdict(n) == model.ObjectKeep; {
		case stuck && had:
			chosen[n.ObjectID] = earlier
		case stuck, len(tried.holds[n]) == 0 && earlier.keep:
			delete(chosen, n.ObjectID)
		}
	}
	return o.settle(chosen)
}
