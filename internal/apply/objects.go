package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

const (
	// maxObjectAttempts bounds the tries at an object that keeps being written to.
	maxObjectAttempts = 5
	// maxReadingAge is how old a reading may be when a stage begins. No
	// precondition notices that an object has gained a user.
	maxReadingAge = 10 * time.Second
)

// ObjectPlan is approved leftovers. Each method that takes some out of it
// returns an event for every further one that it gives up.
type ObjectPlan interface {
	// Pending returns what is left, in stages.
	Pending() [][]model.Object
	Narrow(model.LiveObjects) ([]model.Event, error)
	Finish(deleted, stayed []model.ObjectID) []model.Event
}

// ObjectCluster is where leftovers are deleted.
type ObjectCluster interface {
	Backup(context.Context, model.Object) ([]byte, error)
	// Delete fails with model.ErrConflict unless the object is as it was read.
	Delete(context.Context, model.Object) error
	// Finalizers returns what holds a deleted object back, if anything does.
	Finalizers(context.Context, model.Object) ([]string, error)
}

// ObjectRun is one deletion of leftovers.
type ObjectRun struct {
	Plan    ObjectPlan
	Cluster ObjectCluster
	// Read looks at the cluster afresh.
	Read func(context.Context) (model.LiveObjects, error)
	// Backup is the path of a file that does not exist yet.
	Backup string
	// Wait is how long each stage's finalizers may take.
	Wait time.Duration
	Emit func(model.Event)
}

type objectDeletion struct {
	ObjectRun
	backup   objectBackup
	attempts map[model.ObjectID]int
	reporter
}

// Objects reads the cluster again, backs up what is still safe to delete, and
// deletes it stage by stage. The result's Journal is the backup, if one was
// written. A failure to delete one object does not stop the run, but fails it.
func Objects(ctx context.Context, run ObjectRun) (model.Result, error) {
	d := &objectDeletion{ObjectRun: run, reporter: reporter{emit: run.Emit}, backup: objectBackup{path: run.Backup}, attempts: map[model.ObjectID]int{}}
	approved := len(slices.Concat(run.Plan.Pending()...))
	if approved == 0 {
		return model.Result{}, nil
	}
	d.report(model.Event{Kind: model.Started, Count: approved})
	err := errors.Join(d.stages(ctx), d.backup.close())
	d.report(model.Event{Kind: model.Ended})
	if d.backup.file != nil {
		d.result.Journal = run.Backup
	}
	if err == nil && len(d.result.Failed) > 0 {
		err = fmt.Errorf("%d of %d leftovers could not be deleted", len(d.result.Failed), approved)
	}
	return d.result, err
}

func (d *objectDeletion) stages(ctx context.Context) error {
	var read time.Time
	for stale := true; len(d.Plan.Pending()) > 0; {
		if stale || time.Since(read) > maxReadingAge {
			if err := d.catchUp(ctx); err != nil {
				return err
			}
			read = time.Now()
		}
		if pending := d.Plan.Pending(); len(pending) > 0 {
			stale = d.stage(ctx, pending[0])
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

// catchUp narrows the plan, and has all that is left of it on disk.
func (d *objectDeletion) catchUp(ctx context.Context) error {
	live, err := d.Read(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the cluster again: %w", err)
	}
	events, err := d.Plan.Narrow(live)
	if err != nil {
		return err
	}
	d.report(events...)
	pending := slices.Concat(d.Plan.Pending()...)
	// Reversed, it creates Namespaces first and webhooks last.
	slices.Reverse(pending)
	return d.backup.save(ctx, d.Cluster, pending)
}

func (d *objectDeletion) report(events ...model.Event) {
	for _, event := range events {
		event.Step = model.StepObjects
		d.reporter.report(event)
	}
}
