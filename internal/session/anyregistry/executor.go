package anyregistry

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/repos/remove"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// CheckAccess implements session.Executor. Rights may differ between repositories, so any one that allows it will do.
func (r *Registry) CheckAccess(ctx context.Context, snapshot *model.Snapshot, _ model.Policy) error {
	var names []model.StreamName
	for _, s := range snapshot.Streams {
		if len(s.Tags) > 0 {
			names = append(names, s.Name)
		}
	}
	return r.checkDelete(ctx, names)
}

// Preflight implements session.Executor.
func (r *Registry) Preflight(ctx context.Context, review *prune.Review) []error {
	return []error{r.checkReview(ctx, review)}
}

func (r *Registry) checkReview(ctx context.Context, review *prune.Review) error {
	if review.Policy().Trash > 0 {
		return errors.New("the policy asks for a trash, which only OpenShift's integrated registry has, so nothing is deleted\n" +
			"remove that key, and wait as long before the registry collects its garbage")
	}
	var names []model.StreamName
	for _, work := range review.Manifests() {
		names = append(names, work.Repository)
	}
	return r.checkDelete(ctx, slices.Compact(names))
}

// checkDelete fails unless this login can delete in one of the first few repositories.
func (r *Registry) checkDelete(ctx context.Context, names []model.StreamName) error {
	const tried = 5
	adapter, err := r.dial(ctx)
	if err != nil || len(names) == 0 {
		return err
	}
	if why := adapter.Capabilities().CannotDelete; why != "" {
		return errors.New(why)
	}
	for _, name := range names[:min(tried, len(names))] {
		err = r.options.Tuning.Retry.Do(ctx, func() error { return adapter.CheckDelete(ctx, name) })
		if !errors.Is(err, model.ErrForbidden) {
			return err
		}
		err = fmt.Errorf("cannot delete in %s: %w", name, err)
	}
	return err
}

// Pending implements session.Executor. A run leaves nothing in force.
func (r *Registry) Pending(context.Context) []string { return nil }

// lock keeps the other runs of this machine away from the registry.
func (r *Registry) lock(ctx context.Context, emit func(model.Event)) (unlock func(), err error) {
	return state.LockLocally(ctx, folders.LockFile(r.Cluster()), func(message string) {
		emit(model.Event{Step: model.StepCheck, Kind: model.Warned, Err: session.Notice(message)})
	})
}

// Execute implements session.Executor.
func (r *Registry) Execute(ctx context.Context, job session.Job) (model.Result, error) {
	job.Emit(model.Event{Step: model.StepCheck, Kind: model.Started})
	unlock, err := r.lock(ctx, job.Emit)
	if err != nil {
		return model.Result{}, err
	}
	defer unlock()
	unfinished, warned, err := r.unfinished(job.Journal)
	if err != nil {
		return model.Result{}, err
	}
	var refusal error
	if !job.RecoverOnly {
		refusal = r.checkReview(ctx, job.Review)
	}
	if (refusal != nil || job.RecoverOnly) && len(unfinished) == 0 {
		return model.Result{Warned: warned}, refusal
	}
	writer, err := journal.Open(job.Journal, job.Review.Snapshot().Cluster)
	if err != nil {
		return model.Result{}, err
	}
	writer.Describe(job.Review)
	job.Emit(model.Event{Step: model.StepCheck, Kind: model.Ended})
	result, err := remove.Run(ctx, remove.Job{
		Review: job.Review, RecoverOnly: job.RecoverOnly || refusal != nil, CatchUp: job.CatchUp, Pins: job.Pins,
		Registry: r.adapter, Inventory: r.reader, Journal: writer, Unfinished: unfinished, Emit: job.Emit, Tuning: r.options.Tuning,
	})
	err = errors.Join(refusal, err)
	result.Registry, result.Warned = new(r.adapter.Capabilities()), append(warned, result.Warned...)
	_, unconcluded := writer.Conclude(result, err)
	return result, errors.Join(err, unconcluded, writer.Close())
}

// unfinished returns the runs that were cut short, and warns of those that this review does not show whole.
func (r *Registry) unfinished(named string) (logs []*journal.Log, warned []model.Event, err error) {
	all, err := journal.Unfinished(journal.Paths(named), r.Cluster())
	for _, log := range all {
		manifests := log.UnfinishedManifests()
		i := slices.IndexFunc(manifests, func(m journal.Manifest) bool { return !r.covers(m.Repository) })
		if i < 0 {
			logs = append(logs, log)
			continue
		}
		outside := fmt.Errorf("the run of %s was cut short, and is recovered only by a run that also reviews %s", log.Path, manifests[i].Repository)
		if folders.SameFile(log.Path, named) {
			return nil, nil, fmt.Errorf("%w: give this run another journal", outside)
		}
		warned = append(warned, model.Event{Step: model.StepCheck, Kind: model.Warned, Err: outside})
	}
	return logs, warned, err
}
