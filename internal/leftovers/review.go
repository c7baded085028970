package leftovers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// Review is a verdict for each leftover. Its rows are in the order of deletion.
type Review struct{ outcome *outcome }

// Review judges the leftovers. With a nil live, it goes by the manifests alone.
func (d *Diff) Review(live *model.LiveObjects) *Review {
	return &Review{outcome: newGraph(d, live, nil).decide(choices{})}
}

// Report returns every row, and what the user should know beside them.
func (r *Review) Report() model.Report {
	findings := seq.MapSlice(r.outcome.leftovers, r.outcome.finding)
	return model.NewReport("Leftovers of the upgrade", findings, r.outcome.warnings())
}

// Unknown counts the leftovers that stay because something could not be read.
func (r *Review) Unknown() (count int) {
	for _, n := range r.outcome.leftovers {
		if slices.ContainsFunc(n.fixedHolds, func(h hold) bool { return h.rule == ruleUnknown }) {
			count++
		}
	}
	return count
}

// Refusal says why nothing may be deleted, or is nil.
func (r *Review) Refusal() error { return r.outcome.refusal() }

func (g *graph) refusal() error {
	if g.live == nil {
		return errors.New("an offline review cannot delete: only the cluster can tell what is safe")
	}
	released := g.diff.Released()
	missing := slices.DeleteFunc(slices.Clone(released), func(id model.ObjectID) bool { return g.byID[id].found })
	// An unprocessed Template hides the objects of the release, which would all look dropped.
	if i := slices.IndexFunc(missing, isTemplate); i >= 0 && g.live.Absent[missing[i]] {
		return fmt.Errorf("deletion is refused: the cluster lacks %s of %s, so it may be the release itself\n"+
			"give the output of `oc process`, or apply the Template", missing[i], g.byID[missing[i]].Source)
	}
	if 2*len(missing) <= len(released) {
		return nil
	}
	source := g.diff.sides.NewSource
	if i := slices.IndexFunc(missing, func(id model.ObjectID) bool { return !g.live.Absent[id] }); i >= 0 {
		return fmt.Errorf("deletion is refused: %d of the %d objects of %s are absent or unreadable, so the upgrade may not be applied\n%s: %s",
			len(missing), len(released), source, missing[i], g.live.Unread[missing[i]])
	}
	return fmt.Errorf("deletion is refused: the cluster lacks %d of the %d objects of %s, such as %s\n"+
		"apply the upgrade first, or check the namespace and that the old and new sides are not swapped",
		len(missing), len(released), source, missing[0])
}

func (g *graph) warnings() []string {
	warnings := slices.Clone(g.diff.warnings)
	if g.live == nil {
		return warnings
	}
	if err := g.refusal(); err != nil {
		return append(warnings, err.Error())
	}
	for _, id := range g.diff.Released() {
		if why := g.live.Unread[id]; why != "" {
			warnings = append(warnings, fmt.Sprintf("cannot read the new side's %s: %s", id, why))
		}
		if g.live.Objects[id].Terminating {
			warnings = append(warnings, fmt.Sprintf("the new side's %s is terminating", id))
		}
	}
	return warnings
}
