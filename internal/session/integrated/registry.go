// Package integrated changes OpenShift's integrated registry, and the streams
// and Images that describe it. [Registry] is the session's Executor for it, and
// [Registry.Exclusive] gives any other change the same Lease, journal and pause.
package integrated

import (
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/session/endpoint"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Registry is the integrated registry of one cluster.
type Registry struct {
	Client   *kube.Client
	Endpoint endpoint.Options
	// PausePushes makes it read-only while blobs go, and Restart replaces its pods afterwards.
	PausePushes, Restart bool
	// StateNamespace is empty for the default one.
	StateNamespace string
	Tuning         apply.Tuning
}

// Pending has one line while a run's pause is in force, and else none.
func (r *Registry) Pending(ctx context.Context) []string {
	return operator.New(r.Client).PauseWarnings(ctx)
}

// Capacity returns the size of the registry's claim, or 0.
func (r *Registry) Capacity(ctx context.Context) int64 { return operator.New(r.Client).Capacity(ctx) }

// Execute implements session.Executor.
func (r *Registry) Execute(ctx context.Context, job session.Job) (model.Result, error) {
	return r.Exclusive(ctx, job.Review.Snapshot().Cluster, job.Emit, func(run *Run) (model.Result, error) { return r.execute(ctx, run, job) })
}

// execute only recovers if the registry or the journal cannot be opened.
func (r *Registry) execute(ctx context.Context, run *Run, order session.Job) (result model.Result, err error) {
	review, cluster := order.Review, order.Review.Snapshot().Cluster
	job := apply.Job{
		Snapshot: review.Snapshot(), Policy: review.Policy(), Approval: prune.Approve(review.Plan()),
		Pins: order.Pins, CatchUp: order.CatchUp, Cluster: r.Client, Storage: order.Storage, Lock: run.Lock, Emit: order.Emit, Tuning: r.Tuning,
	}
	job.Unfinished, err = journal.Unfinished(journal.Paths(order.Journal), cluster)
	if err != nil {
		return result, err
	}
	refusal := r.addRegistry(ctx, run, &job, !order.RecoverOnly && !session.DeletesNothing(review))
	if err := r.addTrash(ctx, &job, refusal == nil && !order.RecoverOnly); err != nil {
		refusal = err
	}
	if refusal == nil && !order.RecoverOnly {
		job.Journal, refusal = run.OpenJournal(order.Journal)
	}
	if refusal != nil || order.RecoverOnly {
		result, err = apply.Recover(ctx, job)
		return result, errors.Join(refusal, err)
	}
	job.Journal.Describe(review)
	return apply.Run(ctx, job)
}

// addRegistry gives a job what it needs of the registry. A job that deletes
// nothing only asks it before putting back, and can do without.
func (r *Registry) addRegistry(ctx context.Context, run *Run, job *apply.Job, deletes bool) error {
	if !usesRegistry(job.Policy) || !deletes && len(job.Unfinished) == 0 {
		return nil
	}
	client, err := run.OpenRegistry(ctx, job.Snapshot)
	if err == nil {
		job.HasBlob = client.HasBlob
	}
	if !deletes {
		return nil
	}
	if err != nil {
		return err
	}
	job.Registry = client
	job.PausePushes, err = run.PreparePause(ctx)
	return err
}

func usesRegistry(rules model.Policy) bool { return !rules.KeepBlobs && !rules.UntagOnly }
