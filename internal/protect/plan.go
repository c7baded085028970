package protect

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/prune"
)

// Release names the holds to drop though their source was not read.
type Release struct {
	// Gone is every source that the run lacks, unless it is a kind that the
	// cluster may still serve, or another user gave it.
	Gone bool
	// Names holds those of kinds, files, servers and single holds.
	Names []string
}

// Plan is the holds as they are and as they should be.
type Plan struct {
	reading Reading
	old     []Hold
	// sources is keyed by the encoded source.
	sources map[string]*sourcePlan
	// damaged holds stay as they are.
	damaged []Hold
	// untagged counts the needed images that no hold can protect.
	untagged int
}

// sourcePlan is what one source holds, by pull spec.
type sourcePlan struct {
	source        source
	before, after map[string]bool
	// kept is set when what it held stays, because the source was not read whole.
	kept bool
}

// NewPlan holds every need of the review that oc cannot see. It drops a held
// image only if its source was read whole, or is released.
func NewPlan(review *prune.Review, reading Reading, old []Hold, release Release) (*Plan, error) {
	p := &Plan{reading: reading, old: old, sources: map[string]*sourcePlan{}, untagged: neededUntagged(review)}
	for _, name := range release.Names {
		if !slices.ContainsFunc(old, func(hold Hold) bool { return hold.isNamed(name) }) {
			return nil, fmt.Errorf("no hold has the source or the name %q: `prune-review protect` lists them", name)
		}
	}
	for _, hold := range old {
		named := slices.ContainsFunc(release.Names, hold.isNamed)
		if hold.Damage != nil {
			if !named {
				p.damaged = append(p.damaged, hold)
			}
			continue
		}
		gone := release.Gone && !slices.ContainsFunc(hold.source, reading.mayStillExist)
		keep := !named && !gone && !reading.readWhole(hold.source)
		plan := p.planFor(hold.source)
		plan.kept = plan.kept || keep
		for _, image := range hold.Images {
			plan.before[image] = true
			if keep {
				plan.after[image] = true
			}
		}
	}
	for need := range review.UnseenNeeds() {
		if need.User != nil && isHold(review.Snapshot(), need.User) {
			continue // a hold is no source of another
		}
		for _, s := range reading.sourcesOf(need) {
			p.planFor(s).after[state.HeldImage(need.Stream, need.Digest)] = true
		}
	}
	return p, nil
}

func (h Hold) isNamed(name string) bool {
	path, _ := filepath.Abs(name)
	return h.Name == name || slices.ContainsFunc(h.source, func(input Input) bool {
		return input.releaseName() == name || input.Type == File && input.Name == path
	})
}

func (p *Plan) planFor(s source) *sourcePlan {
	key := s.encode()
	if p.sources[key] == nil {
		p.sources[key] = &sourcePlan{source: s, before: map[string]bool{}, after: map[string]bool{}}
	}
	return p.sources[key]
}

// Write creates the new holds before it deletes any, so that a kill leaves more
// held, and never less.
func (p *Plan) Write(ctx context.Context, namespace state.Namespace) error {
	var old, wanted []state.Hold
	for _, hold := range p.old {
		if !p.isDamaged(hold.Hold) {
			old = append(old, hold.Hold)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.sources)) {
		images := slices.Collect(maps.Keys(p.sources[key].after))
		holds := state.ShardHolds(purpose, key, images)
		// A damaged hold must not be overwritten. A space gives the same source other names.
		for slices.ContainsFunc(holds, p.isDamaged) {
			key += " "
			holds = state.ShardHolds(purpose, key, images)
		}
		wanted = append(wanted, holds...)
	}
	return namespace.ReplaceHolds(ctx, old, wanted)
}

func (p *Plan) isDamaged(hold state.Hold) bool {
	return slices.ContainsFunc(p.damaged, func(damaged Hold) bool { return damaged.Name == hold.Name })
}
