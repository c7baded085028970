// Package remove deletes approved leftovers: it checks them again, backs them
// up, and deletes them in stages.
package remove

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/events"
	"github.com/prune-review/prune-review/model"
)

const (
	// maxAttempts bounds the tries at an object that keeps being written to.
	maxAttempts = 5
	// maxReadingAge is how old a reading may be when a stage begins. No
	// precondition notices that an object has gained a user.
	maxReadingAge = 10 * time.Second
)

// Plan is the approved leftovers. Narrow and Finish return an event for each
// object that must now stay.
type Plan interface {
	// Pending returns what is left, in stages.
	Pending() [][]model.Object
	Narrow(model.LiveObjects) ([]model.Event, error)
	Finish(deleted, stayed []model.ObjectID) []model.Event
}

// Cluster is where leftovers are deleted.
type Cluster interface {
	Backup(context.Context, model.Object) ([]byte, error)
	// Delete fails with model.ErrConflict unless the object is as it was read.
	Delete(context.Context, model.Object) error
	// Finalizers returns what holds a deleted object back, if anything does.
	Finalizers(context.Context, model.Object) ([]string, error)
}

// Job is one deletion of leftovers.
type Job struct {
	Plan    Plan
	Cluster Cluster
	// Read looks at the cluster afresh.
	Read func(context.Context) (model.LiveObjects, error)
	// Backup is the path of a file that does not exist yet.
	Backup string
	// Wait is how long each stage's finalizers may take.
	Wait time.Duration
	Emit func(model.Event)
}

type deletion struct {
	Job
	backup   backupFile
	attempts map[model.ObjectID]int
	result   model.Result
}

// Run reads the cluster again, backs up what is still safe to delete, and
// deletes it stage by stage. The result's Journal is the backup, if one was
// written. A failure to delete one object does not stop the run, but fails it.
func Run(ctx context.Context, job Job) (model.Result, error) {
	d := &deletion{Job: job, backup: newBackupFile(job.Backup), attempts: map[model.ObjectID]int{}}
	approved := len(slices.Concat(job.Plan.Pending()...))
	if approved == 0 {
		return model.Result{}, nil
	}
	d.report(model.Event{Kind: model.Started, Count: approved})
	err := d.stages(ctx)
	d.report(model.Event{Kind: model.Ended})
	if d.backup.file != nil {
		_ = d.backup.file.Close() // every write was synced
		d.result.Journal = job.Backup
	}
	if err == nil && len(d.result.Failed) > 0 {
		err = fmt.Errorf("%d of %d leftovers could not be deleted", len(d.result.Failed), approved)
	}
	return d.result, err
}

func (d *deletion) stages(ctx context.Context) error {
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

// catchUp narrows the plan to what is still safe, and backs that up.
func (d *deletion) catchUp(ctx context.Context) error {
	live, err := d.Read(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the cluster again: %w", err)
	}
	dropped, err := d.Plan.Narrow(live)
	if err != nil {
		return err
	}
	d.report(dropped...)
	pending := slices.Concat(d.Plan.Pending()...)
	// In reverse order, applying the backup creates Namespaces first and webhooks last.
	slices.Reverse(pending)
	return d.backup.save(ctx, d.Cluster, pending)
}

func (d *deletion) report(batch ...model.Event) {
	for _, event := range batch {
		event.Step = model.StepObjects
		events.Record(&d.result, event)
		d.Emit(event)
	}
}
