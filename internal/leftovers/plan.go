package leftovers

import (
	"errors"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Plan is the approved deletions that are still to do. It only ever shrinks.
type Plan struct {
	outcome  *outcome
	pending  []*node // in the order of deletion
	deleting map[string]bool
}

// Approve returns the plan of the rows that are marked now.
func (r *Review) Approve() (*Plan, error) {
	if err := r.Refusal(); err != nil {
		return nil, err
	}
	p, chosen := &Plan{deleting: map[string]bool{}}, maps.Clone(r.outcome.choices)
	for _, n := range r.outcome.leftovers {
		if r.outcome.verdict(n) == model.ObjectDelete {
			p.pending = append(p.pending, n)
			chosen[n.ObjectID] = approval(r.outcome.holds[n])
		}
	}
	p.outcome = r.outcome.decide(chosen)
	for _, n := range r.outcome.nodes {
		if n.found && r.outcome.survival[n] == goes {
			p.deleting[n.identity()] = true
		}
	}
	return p, nil
}

// Pending returns what is left to delete, in stages: each must be over before
// the next begins.
func (p *Plan) Pending() [][]model.Object {
	var stages [][]model.Object
	for i, n := range p.pending {
		if i == 0 || n.dropped.stage != p.pending[i-1].dropped.stage {
			stages = append(stages, nil)
		}
		stages[len(stages)-1] = append(stages[len(stages)-1], n.Object)
	}
	return stages
}

// Narrow judges the pending objects again, on a fresh reading of the cluster.
// It returns an event for each that leaves the plan.
func (p *Plan) Narrow(live model.LiveObjects) ([]model.Event, error) {
	// A CRD is spared if it has gained instances, but not if it has lost some.
	live.Instances = maps.Clone(live.Instances)
	for id, count := range live.Instances {
		live.Instances[id] = max(count, p.outcome.live.Instances[id])
	}
	fresh := newGraph(p.outcome.diff, &live, p.deleting)
	if err := fresh.refusal(); err != nil {
		return nil, err
	}
	var events []model.Event
	var pending []*node
	for _, approved := range p.pending {
		switch n := fresh.byID[approved.ObjectID]; {
		case n.gone:
			err := errors.New(n.String() + " was gone already")
			events = append(events, model.Event{Step: model.StepObjects, Kind: model.Warned, Subject: n.String(), Err: err})
		case n.found && n.UID != approved.UID:
			events = append(events, spared(n, "it was replaced by another object of the same name"))
		default:
			pending = append(pending, n)
		}
	}
	// Whatever is there and is not pending stays, whatever the rules say now.
	chosen := choices{}
	for _, n := range fresh.leftovers {
		chosen[n.ObjectID] = choice{keep: true}
	}
	for _, n := range pending {
		chosen[n.ObjectID] = p.outcome.choices[n.ObjectID]
	}
	p.outcome, p.pending = fresh.decide(chosen), pending
	return append(events, p.dropKept()...), nil
}

// Finish takes objects out of the plan. Those that stayed hold what they use,
// and it returns an event for each pending object that this spares.
func (p *Plan) Finish(deleted, stayed []model.ObjectID) []model.Event {
	done := map[model.ObjectID]bool{}
	for _, id := range slices.Concat(deleted, stayed) {
		done[id] = true
	}
	p.pending = slices.DeleteFunc(p.pending, func(n *node) bool { return done[n.ObjectID] })
	if len(stayed) == 0 {
		return nil
	}
	chosen := maps.Clone(p.outcome.choices)
	for _, id := range stayed {
		chosen[id] = choice{keep: true}
	}
	p.outcome = p.outcome.decide(chosen)
	return p.dropKept()
}

func (p *Plan) dropKept() []model.Event {
	var events []model.Event
	p.pending = slices.DeleteFunc(p.pending, func(n *node) bool {
		if p.outcome.verdict(n) == model.ObjectDelete {
			return false
		}
		holds := slices.DeleteFunc(slices.Clone(p.outcome.holds[n]), p.outcome.choices[n.ObjectID].overrules)
		events = append(events, spared(n, reasonsOf(holds[0].rule, holds)[0].Message))
		return true
	})
	return events
}

func spared(n *node, why string) model.Event {
	return model.Event{
		Step: model.StepObjects, Kind: model.Spared, Subject: n.String(),
		Reason: model.Reason{Rule: model.RuleChanged, Detail: why},
	}
}
