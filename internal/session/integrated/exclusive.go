package integrated

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

// Run is a time in which no other run changes the cluster. Whatever it opens is
// closed when it ends.
type Run struct {
	// Lock must be checked before each write, as apply.Run and apply.UnderLock do.
	Lock *state.Lock

	registry *Registry
	cluster  model.Cluster
	pods     *registryPods
	closers  []func() error
	journal  *journal.Writer
}

// Exclusive does work under the Lease. Before it, it ends the pause of a run
// that was killed. After it, however it ended, it ends the run's own pause and
// sees to the restart that the result's blobs call for.
func (r *Registry) Exclusive(ctx context.Context, cluster model.Cluster, emit func(model.Event), work func(*Run) (model.Result, error)) (model.Result, error) {
	lock, warned, err := r.lock(ctx, cluster, emit)
	if err != nil {
		return model.Result{}, err
	}
	defer lock.Release(ctx)
	run := &Run{Lock: lock, registry: r, cluster: cluster, pods: &registryPods{registry: operator.New(r.Client), emit: emit, restart: r.Restart}}
	run.pods.endAbandonedPause(ctx)
	result, err := work(run)
	for _, closeIt := range run.closers {
		err = errors.Join(err, closeIt())
	}
	if lock.Taken() {
		run.pods.pause, run.pods.restart = nil, false // the run that took it ends the pause
	}
	err = errors.Join(err, run.pods.finish(ctx, &result))
	result.Warned = slices.Concat(warned, result.Warned, run.record(ctx, result, err))
	if run.journal != nil {
		err = errors.Join(err, run.journal.Close())
	}
	return result, err
}

// lock waits until no other run is at work. It emits the waits and the lock's
// warnings, and returns the warnings.
func (r *Registry) lock(ctx context.Context, cluster model.Cluster, emit func(model.Event)) (lock *state.Lock, warned []model.Event, err error) {
	lock, err = state.Acquire(ctx, state.LockOptions{
		API: r.Client, User: cmp.Or(cluster.User, os.Getenv("USER"), "someone"), File: folders.LockFile(r.Client.Cluster()),
		Waiting: func(message string) { emit(session.Warning(session.Notice(message))) },
	})
	if err != nil {
		return nil, nil, err
	}
	for _, err := range lock.Warnings {
		emit(session.Warning(err))
		warned = append(warned, session.Warning(err))
	}
	return lock, warned, nil
}

// OpenJournal starts the run's record. With no path, it makes a file in the state folder.
func (run *Run) OpenJournal(path string) (*journal.Writer, error) {
	writer, err := journal.Open(path, run.cluster)
	if err == nil {
		run.journal = writer
	}
	return writer, err
}

// OpenRegistry finds the registry and pings it.
func (run *Run) OpenRegistry(ctx context.Context, snapshot *model.Snapshot) (*registry.Client, error) {
	client, closeIt, err := run.registry.Endpoint.Open(ctx, run.registry.Client, snapshot)
	if err == nil {
		run.closers = append(run.closers, func() error { closeIt(); return nil })
	}
	return client, err
}

// PreparePause refuses a registry that cannot be paused, and changes nothing.
// It returns what begins the pause, or nil if none was asked for.
func (run *Run) PreparePause(ctx context.Context) (begin func(context.Context) error, err error) {
	if !run.registry.PausePushes {
		return nil, nil
	}
	run.pods.pause, err = run.pods.registry.NewPause(ctx)
	if err != nil {
		return nil, err
	}
	return run.pods.pause.Begin, nil
}
