package leftovers

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// hold is one reason to keep a leftover. Either by is the object that causes
// it and detail is how, or detail is the whole message.
type hold struct {
	rule   model.Rule
	by     *node
	detail string
}

// The details of the holds that one object has on another. The detail of a use
// is the field that names the object.
const (
	owns       = "it owns"
	contains   = "it holds"
	controlled = "its controller is"
)

// survival says whether an object outlives the deletion.
type survival uint8

const (
	goes   survival = iota
	stays           // nothing that is deleted takes it along
	needed          // it must stay, so its owners must too
)

// outcome is the verdicts of a graph under one set of choices.
type outcome struct {
	*graph
	choices  choices
	survival map[*node]survival
	holds    map[*node][]hold // those that the user overruled too
	queue    []step
}

// step is a node that has just reached a level of survival.
type step struct {
	*node
	survival survival
}

// decide spreads "this stays" through the graph until nothing changes. It
// starts from everything going, so leftovers that only use each other go
// together. Each node reaches each level once, which makes it linear.
func (g *graph) decide(chosen choices) *outcome {
	o := &outcome{graph: g, choices: chosen, survival: make(map[*node]survival, len(g.nodes)), holds: map[*node][]hold{}}
	for _, n := range g.nodes {
		o.start(n)
	}
	for i := 0; i < len(o.queue); i++ {
		if next := o.queue[i]; next.survival == stays {
			o.spreadStay(next.node)
		} else {
			o.spreadNeed(next.node)
		}
	}
	o.queue = nil
	return o
}

func (o *outcome) start(n *node) {
	switch {
	case n.dropped != nil:
		for _, h := range n.fixedHolds {
			o.hold(n, h)
		}
		if o.choices[n.ObjectID].keep {
			o.hold(n, hold{rule: model.RuleKeptByUser, detail: "you chose to keep it"})
		}
	case n.released, keepMarker(n.Object) != "", holdsData(n.ObjectID) && !isEphemeral(n):
		o.raise(n, needed)
	case !n.collected:
		o.raise(n, stays)
	}
}

// isEphemeral recognises a claim that is made for one pod and meant to die with it.
func isEphemeral(n *node) bool {
	return slices.ContainsFunc(n.Owners, func(o model.Owner) bool { return o.Controller && is(o.ObjectID, "", "Pod") })
}

func (o *outcome) spreadStay(n *node) {
	for _, u := range n.uses {
		o.hold(u.to, hold{model.RuleInUse, n, u.field})
	}
	for _, container := range n.containers {
		o.hold(container, hold{ruleHoldsRelease, n, contains})
	}
	for _, dependent := range n.dependents {
		controls := func(owner model.Owner) bool { return owner.Controller && owner.UID == n.UID }
		if dependent.dropped == nil {
			o.raise(dependent, stays)
		} else if !o.oldOwners[n.UID] && slices.ContainsFunc(dependent.Owners, controls) {
			o.hold(dependent, hold{ruleOtherOwner, n, controlled})
		}
	}
}

func (o *outcome) spreadNeed(n *node) {
	for _, owner := range n.owners {
		o.hold(owner, hold{ruleHoldsRelease, n, owns})
	}
}

func (o *outcome) hold(n *node, h hold) {
	if n.gone {
		return
	}
	if n.dropped != nil {
		o.holds[n] = append(o.holds[n], h)
	}
	switch {
	case o.choices[n.ObjectID].overrules(h):
	case h.rule == ruleOtherOwner && h.by != nil && len(n.owners) == 1:
		// What stays only for its controller's sake must not lock that controller.
		o.raise(n, stays)
	default:
		o.raise(n, needed)
	}
}

func (o *outcome) raise(n *node, to survival) {
	for o.survival[n] < to {
		o.survival[n]++
		o.queue = append(o.queue, step{n, o.survival[n]})
	}
}

func (o *outcome) verdict(n *node) model.FindingVerdict {
	switch {
	case n.gone:
		return model.ObjectGone
	case o.survival[n] == goes:
		return model.ObjectDelete
	}
	return model.ObjectKeep
}
