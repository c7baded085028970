package remove

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

const (
	parallelWrites     = 8
	firstFinalizerPoll = 50 * time.Millisecond
	lastFinalizerPoll  = time.Second
)

var errNotSent = errors.New("the run was stopped first")

// stage deletes objects that do not depend on each other's order. It reports
// whether one has changed since it was read, and so is still pending.
func (d *deletion) stage(ctx context.Context, objects []model.Object) (stale bool) {
	errs := forEach(objects, func(object model.Object) error {
		if ctx.Err() != nil {
			return errNotSent
		}
		// An interrupt does not cancel a request in flight, or its outcome would be unknown.
		return d.Cluster.Delete(context.WithoutCancel(ctx), object)
	})
	var accepted []model.Object
	var deleted, stayed []model.ObjectID
	fail := func(object model.Object, err error) {
		stayed = append(stayed, object.ObjectID)
		d.report(model.Event{Kind: model.Failed, Subject: object.String(), Err: err})
	}
	for i, object := range objects {
		d.attempts[object.ObjectID]++
		switch err := errs[i]; {
		case errors.Is(err, errNotSent):
		case err == nil, errors.Is(err, model.ErrNotFound): // an owner may have taken it along
			accepted = append(accepted, object)
		case errors.Is(err, model.ErrConflict) && d.attempts[object.ObjectID] < maxAttempts:
			stale = true
		default:
			fail(object, err)
		}
	}
	for i, err := range d.awaitFinalizers(ctx, accepted) {
		object := accepted[i]
		if err != nil {
			fail(object, err)
		} else {
			deleted = append(deleted, object.ObjectID)
			d.report(model.Event{Kind: model.Deleted, Subject: object.String(), Count: 1})
		}
	}
	d.report(d.Plan.Finish(deleted, stayed)...)
	return stale
}

// awaitFinalizers returns, for each object, nil once it is gone. The wait matters
// because the next stage may delete the controller that runs the finalizers.
func (d *deletion) awaitFinalizers(ctx context.Context, objects []model.Object) []error {
	waiting, cancel := context.WithTimeout(ctx, d.Wait)
	defer cancel()
	return forEach(objects, func(object model.Object) error {
		for pause := firstFinalizerPoll; ; pause = min(2*pause, lastFinalizerPoll) {
			last := waiting.Err() != nil
			finalizers, err := d.Cluster.Finalizers(context.WithoutCancel(ctx), object)
			switch {
			case err != nil, len(finalizers) == 0:
				return err
			case last:
				return fmt.Errorf("it is stuck: it is deleted when its finalizers have run (%s)", strings.Join(finalizers, ", "))
			}
			_ = retry.Sleep(waiting, pause) // the next round is the last if time is up
		}
	})
}

// forEach returns the error of each call.
func forEach(objects []model.Object, call func(model.Object) error) []error {
	errs := make([]error, len(objects))
	var group errgroup.Group
	group.SetLimit(parallelWrites)
	for i, object := range objects {
		group.Go(func() error {
			errs[i] = call(object)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	return errs
}
