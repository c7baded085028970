package remove

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// pass carries out one approval: the run's own, or that of an unfinished run.
type pass struct {
	run      *run
	approval *prune.Approval
	policy   model.Policy
	// journalPath is the file that has the content of what was sent.
	journalPath string
	// allows limits what the pass of an unfinished run deletes. It is nil in the run's own.
	allows func(model.ManifestWork) bool

	// announced is the work that is in the journal. Of that, sent is what may have
	// been done, and gone the manifests that surely were deleted.
	announced map[model.ManifestRef]model.ManifestWork
	sent      map[model.ManifestRef]model.ManifestWork
	gone      map[model.ManifestRef]bool
	// followers is the work in a journal that waits for other work.
	followers map[model.ManifestRef]model.ManifestWork
	// handled is the work that is not tried again in this run.
	handled map[model.ManifestRef]bool
	checks  map[model.StreamName]*check
	holders model.BlobHolders
	// freed is the pass's part of the result's bytes.
	freed int64
	// unchecked is set while something that was sent may be needed.
	unchecked bool
}

func (r *run) newPass(approval *prune.Approval, policy model.Policy, journalPath string) *pass {
	return &pass{
		run: r, approval: approval, policy: policy, journalPath: journalPath, followers: map[model.ManifestRef]model.ManifestWork{},
		announced: map[model.ManifestRef]model.ManifestWork{}, sent: map[model.ManifestRef]model.ManifestWork{},
		gone: map[model.ManifestRef]bool{}, handled: map[model.ManifestRef]bool{}, checks: map[model.StreamName]*check{},
	}
}

func (p *pass) isOwn() bool { return p.allows == nil }

// carryOut looks, puts back and deletes in turn. It ends with a look that finds nothing more to do.
func (p *pass) carryOut(ctx context.Context) error {
	var stopped error
	for {
		if !p.run.current {
			if err := p.run.step(model.StepCatchUpAgain, 0, func() error { return p.run.catchUp(ctx) }); err != nil {
				return errors.Join(stopped, err)
			}
		}
		work := p.narrow()
		if err := p.putBackNeeded(ctx, work); err != nil {
			return errors.Join(stopped, err)
		}
		todo := slices.DeleteFunc(work, func(w model.ManifestWork) bool {
			return p.handled[w.ManifestRef] || !p.isOwn() && !p.allows(w)
		})
		if len(todo) == 0 || stopped != nil {
			return stopped
		}
		p.run.current = false
		stopped = p.deleteUntilStale(ctx, todo)
		if ctx.Err() != nil {
			return stopped
		}
	}
}

// narrow returns what is left of the approval, with the work that was sent and is still free to go.
func (p *pass) narrow() []model.ManifestWork {
	policy := p.policy
	policy.Pins = slices.Concat(policy.Pins, p.run.pins)
	review := p.approval.Narrow(p.run.job.Inventory.AsBefore(p.run.snapshot, p.outOfSight()), policy)
	if p.isOwn() {
		for _, event := range review.Spared() {
			event.Step = model.StepCatchUp
			p.run.report(event)
		}
	}
	work := review.Manifests()
	p.countFreed(work)
	return work
}

// outOfSight returns what a snapshot may no longer show: the work that was sent, and
// the referrers that follow it, which a registry lists only under their subject.
func (p *pass) outOfSight() []model.ManifestWork {
	work := slices.Collect(maps.Values(p.sent))
	for ref, follower := range p.followers {
		if _, sent := p.sent[ref]; !sent {
			work = append(work, model.ManifestWork{ManifestRef: ref, Stays: follower.Stays})
		}
	}
	return work
}

// countFreed counts anew, since what was put back or pushed meanwhile may hold a blob again.
func (p *pass) countFreed(work []model.ManifestWork) {
	p.holders = model.NewBlobHolders(work)
	var freed int64
	for _, w := range work {
		if p.gone[w.ManifestRef] {
			freed += p.holders.Release(w)
		}
	}
	if p.isOwn() { // what an earlier run freed is not this one's
		p.run.result.Counts.Bytes += freed - p.freed
		p.freed = freed
	}
}
