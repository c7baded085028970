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

// The details of the holds that one object has on another, but for a use,
// whose detail is its field.
const (
	owns       = "it owns"
	contains   = "it holds"
	controlled = "its controller is"
)

// fate is how surely an object outlives the deletion.
type fate uint8

const (
	goes   fate = iota
	stays       // nothing that is deleted takes it along
	needed      // and nothing may: it holds its owners
)

// outcome is the verdicts of a graph under one set of choices.
type outcome struct {
	*graph
	choices choices
	fates   map[*node]fate
	holds   map[*node][]hold // those that the user overruled too
	queue   []step
}

// step is a node that has just reached a fate.
type step struct {
	*node
	fate fate
}

// settle spreads "this stays" through the graph until nothing changes. It
// starts from everything going, so leftovers that only use each other go
// together. Each node passes each fate once, which makes it linear.
func (g *graph) settle(chosen choices) *outcome {
	o := &outcome{graph: g, choices: chosen, fates: make(map[*node]fate, len(g.nodes)), holds: map[*node][]hold{}}
	for _, n := range g.nodes {
		o.seed(n)
	}
	for i := 0; i < len(o.queue); i++ {
		if next := o.queue[i]; next.fate == stays {
			o.spreadStay(next.node)
		} else {
			o.spreadNeed(next.node)
		}
	}
	o.queue = nil
	return o
}

func (o *outcome) seed(n *node) {
	switch {
	case n.dropped != nil:
		for _, fact := range n.facts {
			o.hold(n, fact)
		}
		if o.choices[n.ObjectID].keep {
			o.hold(n, hold{rule: model.RuleKeptByUser, detail: "you chose to keep it"})
		}
	case n.released, keepMarker(n.Object) != "", holdsData(n.ObjectID) && !isEphemeral(n):
		o.raise(n, needed)
	case !n.attached:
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

func (o *outcome) raise(n *node, to fate) {
	for o.fates[n] < to {
		o.fates[n]++
		o.queue = append(o.queue, step{n, o.fates[n]})
	}
}

func (o *outcome) verdict(n *node) model.FindingVerdict {
	switch {
	case n.gone:
		return model.ObjectGone
	case o.fates[n] == goes:
		return model.ObjectDelete
	}
	return model.ObjectKeep
}
