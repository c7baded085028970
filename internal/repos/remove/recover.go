package remove

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// recoverRun puts back what an unfinished run deleted and is needed. It also deletes
// the platforms and signatures that it left behind, which no listing may show.
func (r *run) recoverRun(ctx context.Context, log *journal.Log) error {
	saved, current := log.UnfinishedManifests(), r.job.Review.Policy()
	// This run's scope must not keep, and so put back, all that lies outside it.
	p := r.newPass(approvalOf(saved, r.snapshot), model.Policy{KeepYoungerThan: current.KeepYoungerThan, Pins: current.Pins}, log.Path)
	p.allows = func(w model.ManifestWork) bool {
		return !r.job.RecoverOnly && current.Includes(w.Repository) && !w.Stays && len(w.After) > 0
	}
	err := p.findDone(ctx, saved)
	if err == nil {
		err = p.carryOut(ctx)
	}
	if err == nil && p.unchecked {
		err = errors.New("not all that it deleted could be checked, or put back")
	}
	if err != nil {
		return fmt.Errorf("cannot recover the unfinished run of %s, so nothing more is deleted: %w\nrun again, or move that file away to accept the risk", log.Path, err)
	}
	return log.MarkRecovered(r.job.Journal)
}

// findDone asks the registry which of the journal's manifests are gone.
func (p *pass) findDone(ctx context.Context, saved []journal.Manifest) error {
	var failure error
	err := pool.Each(ctx, p.run.pool, slices.Values(saved), func(m journal.Manifest) error {
		err := p.run.job.Inventory.Learn(m.Content)
		if err == nil {
			err = p.run.pool.Request(ctx, func(ctx context.Context) error {
				_, err := p.run.job.Registry.Resolve(ctx, m.Repository, m.Digest.String())
				return err
			})
		}
		gone := errors.Is(err, model.ErrNotFound)
		p.run.mu.Lock()
		defer p.run.mu.Unlock()
		if err != nil && !gone {
			failure = err
			return err
		}
		if len(m.After) > 0 {
			p.followers[m.ManifestRef] = m.ManifestWork
		}
		if gone || m.Stays {
			p.sent[m.ManifestRef], p.handled[m.ManifestRef], p.gone[m.ManifestRef] = m.ManifestWork, true, gone
		}
		return nil
	})
	if err != nil {
		return err
	}
	return failure
}

// approvalOf stands in for the approval of the run that wrote the manifests down.
func approvalOf(saved []journal.Manifest, now *model.Snapshot) *prune.Approval {
	var revisions []model.PlanRevision
	var images []model.PlanImage
	planned := []model.Reason{{Rule: model.RuleInPlan}}
	for _, m := range saved {
		for i, tag := range slices.Concat(m.Tags, m.Earlier) {
			revision := model.PlanRevision{Stream: m.Repository, Tag: tag, Position: 1, Digest: m.Digest, Action: model.Delete, Reasons: planned}
			if i >= len(m.Tags) {
				revision.Position = 2
			}
			revisions = append(revisions, revision)
		}
		if !m.Stays {
			images = append(images, model.PlanImage{Stream: m.Repository, Digest: m.Digest, Action: model.Delete, Reasons: planned})
		}
	}
	return prune.Approve(model.Plan{Cluster: now.Cluster, Taken: now.Taken, Revisions: slices.Values(revisions), Images: slices.Values(images)})
}
