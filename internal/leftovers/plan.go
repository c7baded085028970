package leftovers

import (
	"errors"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Plan is the approved deletions that are still to do. It only ever shrinks.
type Plan struct {
	now     *outcome
	pending []*node // in the order of deletion
	doomed  map[string]bool
}

// Approve returns the plan of the rows that are marked now.
func (r *Review) Approve() (*Plan, error) {
	if err := r.Refusal(); err != nil {
		return nil, err
	}
	p, chosen := &Plan{doomed: map[string]bool{}}, maps.Clone(r.now.choices)
	for _, n := range r.now.leftovers {
		if r.now.verdict(n) == model.ObjectDelete {
			p.pending = append(p.pending, n)
			chosen[n.ObjectID] = approval(r.now.holds[n])
		}
	}
	p.now = r.now.settle(chosen)
	for _, n := range r.now.nodes {
		if n.found && r.now.fates[n] == goes {
			p.doomed[n.identity()] = true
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
	// Only more instances than were approved are news about a CRD.
	live.Instances = maps.Clone(live.Instances)
	for id, count := range live.Instances {
		live.Instances[id] = max(count, p.now.live.Instances[id])
	}
	fresh := newGraph(p.now.diff, &live, p.doomed)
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
		chosen[n.ObjectID] = p.now.choices[n.ObjectID]
	}
	p.now, p.pending = fresh.settle(chosen), pending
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
	chosen := maps.Clone(p.now.choices)
	for _, id := range stayed {
		chosen[id] = choice{keep: true}
	}
	p.now = p.now.settle(chosen)
	return p.dropKept()
}

func (p *Plan) dropKept() []model.Event {
	var events []model.Event
	p.pending = slices.DeleteFunc(p.pending, func(n *node) bool {
		if p.now.verdict(n) == model.ObjectDelete {
			return false
		}
		holds := slices.DeleteFunc(slices.Clone(p.now.holds[n]), p.now.choices[n.ObjectID].overrules)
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
