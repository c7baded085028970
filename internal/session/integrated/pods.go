package integrated

import (
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/model"
)

var (
	errAbandonedPause = errors.New("an earlier run left the registry read-only, and this one has made it writable again")
	errPauseCutShort  = errors.New("somebody else ended the pause, so pushes may have been accepted while blobs were deleted")
	errResumeUnseen   = errors.New("the pause has ended: the registry accepts pushes as soon as its operator has replaced its pods")
)

// registryPods is what a run does about the registry's pods: it pauses pushes,
// resumes them, and sees to a restart. All of it needs the run's lock.
type registryPods struct {
	registry *operator.Registry
	emit     func(model.Event)
	restart  bool
	pause    *operator.Pause
	warned   []model.Event
	// stuck is the failure to end an earlier run's pause. It stops no deletion.
	stuck error
}

// endAbandonedPause ends the pause of a run that was killed.
func (p *registryPods) endAbandonedPause(ctx context.Context) {
	found, err := p.registry.EndAbandonedPause(ctx)
	switch {
	case found && err == nil:
		p.warn(model.StepCheck, errAbandonedPause)
		p.stuck = p.registry.AwaitWritable(ctx)
	case found:
		p.stuck = err
	case err != nil:
		p.warn(model.StepCheck, err)
	}
}

// finish adds to a run's result, however the run ended.
func (p *registryPods) finish(ctx context.Context, result *model.Result) error {
	var resumeErr, restartErr error
	if p.pause != nil && p.pause.Sent {
		resumeErr = p.step(model.StepResume, func() error { return p.resume(ctx, result) })
	}
	if resumeErr != nil && ctx.Err() != nil {
		p.warn(model.StepResume, resumeErr) // an interrupted run prints no error
	}
	if result.RestartOwed() {
		// An interrupted run has deleted blobs too.
		restartErr = p.restartOrAdvise(context.WithoutCancel(ctx), result)
	}
	result.Warned = append(result.Warned, p.warned...)
	return errors.Join(p.stuck, resumeErr, restartErr)
}

func (p *registryPods) resume(ctx context.Context, result *model.Result) error {
	lasted, err := p.pause.End(ctx)
	if err != nil {
		return err
	}
	if !lasted {
		if result.Counts.Blobs > 0 {
			p.warn(model.StepResume, errPauseCutShort)
		}
		return nil
	}
	// Every pod that remembers a deleted blob is read-only, and stays so until it is replaced.
	result.Restarted = true
	if err := p.registry.AwaitWritable(ctx); ctx.Err() == nil {
		return err
	}
	p.warn(model.StepResume, errResumeUnseen)
	return nil
}

func (p *registryPods) restartOrAdvise(ctx context.Context, result *model.Result) error {
	replicas, err := p.registry.Replicas(ctx)
	result.LoneReplica, result.RestartCommands = replicas.Lone(), replicas.Commands()
	if !p.restart || replicas.Lone() {
		return nil // the advice can do without the pods' names
	}
	if err == nil {
		err = p.step(model.StepRestart, func() error { return p.registry.Restart(ctx, replicas) })
	}
	result.Restarted = err == nil
	return err
}

func (p *registryPods) step(step model.Step, do func() error) error {
	p.emit(model.Event{Step: step, Kind: model.Started})
	err := do()
	if err == nil {
		p.emit(model.Event{Step: step, Kind: model.Ended})
	}
	return err
}

func (p *registryPods) warn(step model.Step, err error) {
	event := model.Event{Step: step, Kind: model.Warned, Err: err}
	p.warned = append(p.warned, event)
	p.emit(event)
}
