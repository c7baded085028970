package screen

import (
	"context"
	"errors"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Deletion describes a run that is about to start.
type Deletion struct {
	// PutBackOnly is set for a run that recovers from an earlier one, and deletes nothing.
	PutBackOnly bool
	// ToTrash is set for a run whose removals can be restored from the trash.
	ToTrash bool
	Stages  []Stage
	Bytes   int64
	Do      func(context.Context, func(model.Event)) (model.Result, error)
	// Report says what was deleted, and what to do next.
	Report func(*layout.Block, model.Result, []Stage)
	// JournalLabel is what the result's journal is called.
	JournalLabel string
	// Reload reads again, Retry shows the summary again, and Write saves the review.
	Reload, Retry, Write func()
}

// run is the view of a deletion, and then of its result.
type run struct {
	Page
	counters
	app      *App
	deletion Deletion
	began    time.Time
	cancel   func()
	stopping bool
	ended    time.Time
	// result and err are written by the deletion, and may be read once it has ended.
	result model.Result
	err    error
}

func (a *App) StartDeleting(d Deletion) {
	ctx, cancel := context.WithCancel(a.Context)
	r := &run{app: a, deletion: d, began: a.Clock.Now(), cancel: cancel}
	r.stages, r.toFree, r.Live = d.Stages, d.Bytes, r.writeProgress
	a.runs = append(a.runs, r)
	a.Home()
	a.Push(r)
	now := a.Clock.Now
	a.Background(a.Uninterrupted(func() Update {
		defer cancel()
		r.result, r.err = d.Do(ctx, func(event model.Event) { r.add(event, now()) })
		if ctx.Err() != nil && r.err != nil && !errors.Is(r.err, context.Canceled) {
			r.err = errors.Join(r.err, context.Canceled)
		}
		return func() {
			r.ended, r.Live, r.Fixed, r.top, a.notice = now(), nil, r.writeResult, 0, notice{}
			r.deletion.Do = nil // it holds a review, and the run is kept until the end
			// The next run needs the changes that this one did not carry out.
			a.Unsaved = a.Unsaved && (r.err != nil || r.deletion.PutBackOnly)
		}
	}))
}

// running returns the deletion that is under way, or nil.
func (a *App) running() *run {
	if n := len(a.runs); n > 0 && a.runs[n-1].ended.IsZero() {
		return a.runs[n-1]
	}
	return nil
}

func (r *run) stop() {
	r.stopping = true
	r.cancel()
}

// leave returns to the review as it was before a run that did not finish.
func (r *run) leave() {
	r.app.Home()
	r.app.Warn("This is the review from before the run, with your changes. Press r to read again.")
}

func (r *run) Caption() (title, note string, footer []layout.Line) {
	name := r.app.clusterName()
	doing, done := "Deleting from "+name, "Deleted from "+name
	if r.deletion.ToTrash {
		doing, done = "Moving to the trash of "+name, "Moved to the trash of "+name
	}
	switch {
	case r.deletion.PutBackOnly:
		return "Recovery of an unfinished run in " + name, "", nil
	case r.ended.IsZero() && r.stopping:
		return "Stopping after the requests in flight", "", nil
	case r.ended.IsZero():
		return doing, "", nil
	case errors.Is(r.err, context.Canceled):
		return doing + " was stopped", "", nil
	case r.err != nil:
		return doing + " did not finish", "", nil
	}
	return done, "", nil
}

func (r *run) Actions() []keys.Action {
	if r.ended.IsZero() {
		return append(r.scrolling(), keys.Stop.Does("stop after the requests in flight (a later run finishes the job)", r.stop))
	}
	if r.err != nil {
		// Only the reload needs the cluster, which may be refusing every request.
		return append(r.scrolling(),
			keys.Reload.Does("review what is left", r.deletion.Reload),
			keys.Delete.Does("try again…", func() { r.app.Home(); r.deletion.Retry() }),
			keys.Back.Does("back", r.leave), keys.Write.Does("write", r.deletion.Write), keys.Quit.Does("quit", r.app.quit))
	}
	return append(r.scrolling(),
		keys.Reload.Does("review what is left", r.deletion.Reload), keys.Back.Does("", r.deletion.Reload),
		keys.Quit.Does("quit", r.app.quit))
}
