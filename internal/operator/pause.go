package operator

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
)

// resumeCommand does by hand what End does.
const resumeCommand = "`oc patch " + configName + ` --type=merge -p '{"metadata":{"annotations":{"` + pausedAnnotation + `":null}},"spec":{"readOnly":false}}'` + "`"

// Pause is one run's time without pushes.
type Pause struct {
	registry *Registry
	mark     string
	// Sent is set once the Config may have been changed, so that End is due.
	Sent bool
}

// NewPause checks that the registry can be paused, and changes nothing.
func (r *Registry) NewPause(ctx context.Context) (*Pause, error) {
	if err := r.checkPausable(ctx); err != nil {
		return nil, pauseFailure(err)
	}
	return &Pause{registry: r, mark: time.Now().UTC().Format(time.RFC3339) + " " + rand.Text()[:8]}, nil
}

func pauseFailure(err error) error {
	return fmt.Errorf("cannot pause pushes: %w", withRight(err, fault.PauseForbidden))
}

func (r *Registry) checkPausable(ctx context.Context) error {
	c, err := r.config(ctx)
	if err != nil {
		return err
	}
	if state := c.Spec.ManagementState; state != "Managed" {
		return fault.Unpausable.Errorf("the registry's managementState is %q, so its operator would not act", state)
	}
	pods, err := r.pods(ctx)
	if err != nil {
		return err
	}
	if c.Spec.Storage.EmptyDir != nil || slices.ContainsFunc(pods, storesInEmptyDir) {
		return fault.Unpausable.Errorf("a pause replaces the registry's pods, and %w", errEmptyDir)
	}
	if _, err := get[appsv1.Deployment](ctx, r, deploymentPath); err != nil {
		return err
	}
	return r.requireRight(ctx, authorizationv1.ResourceAttributes{Verb: "patch", Group: Group, Resource: "configs", Name: "cluster"})
}

// Begin returns once no pod accepts a push. A registry that somebody else has
// made read-only gets no mark, and so stays read-only.
func (p *Pause) Begin(ctx context.Context) error {
	r := p.registry
	// The storage may have been changed since NewPause.
	err := r.checkPausable(ctx)
	if err == nil {
		p.Sent, err = r.setMark(ctx, p.mark, func(c config) bool { return !c.Spec.ReadOnly })
	}
	if err == nil {
		err = r.waitUntil(ctx, "every pod of the registry is read-only", func() (bool, error) { return r.rolledOut(ctx, true) })
	}
	if err != nil {
		return pauseFailure(err)
	}
	return nil
}

// End asks for a writable registry, even after ctx has ended. It reports whether
// the pause had lasted: someone may have ended it, or begun another.
func (p *Pause) End(ctx context.Context) (lasted bool, err error) {
	_, err = p.registry.setMark(ctx, "", func(c config) bool {
		lasted = lasted || c.mark() == p.mark && c.Spec.ReadOnly
		return c.mark() == p.mark
	})
	return lasted, resumeFailure(err)
}

func resumeFailure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the registry may still refuse pushes, because its pause could not be ended: %w\nend it with %s", withRight(err, fault.PauseForbidden), resumeCommand)
}

// AwaitWritable returns once every pod accepts pushes.
func (r *Registry) AwaitWritable(ctx context.Context) error {
	return r.waitUntil(ctx, "the registry accepts pushes again", func() (bool, error) { return r.rolledOut(ctx, false) })
}

// EndAbandonedPause ends the pause of a run that was killed, and reports whether
// there was one. Call it only while no other run is at work. A user who may not
// read the Config finds none.
func (r *Registry) EndAbandonedPause(ctx context.Context) (bool, error) {
	found, err := r.setMark(ctx, "", func(c config) bool { return c.mark() != "" })
	switch {
	case found:
		return true, resumeFailure(err)
	case err == nil, errors.Is(err, model.ErrNotFound), errors.Is(err, model.ErrForbidden):
		return false, nil
	}
	return false, fmt.Errorf("cannot tell whether an earlier run left the registry read-only: %w", err)
}

// PauseWarnings has one line while a run's pause is in force, and else none.
func (r *Registry) PauseWarnings(ctx context.Context) []string {
	if c, err := r.config(ctx); err != nil || c.mark() == "" || !c.Spec.ReadOnly {
		return nil
	}
	return []string{"the registry refuses pushes, because a run has paused it: if that run was killed, the next confirmed run ends the pause, and so does " + resumeCommand}
}
