package ui

import (
	"context"
	"errors"
	"time"

	"github.com/prune-review/prune-review/model"
)

// deletion describes a run that is about to start.
type deletion struct {
	stages []stage
	bytes  int64
	do     func(context.Context, func(model.Event)) (model.Result, error)
	// report says what was deleted, and what to do next.
	report func(*sheet, model.Result)
	// record is what the result's journal is called.
	record string
	// reload reads again, retry shows the summary again, and write saves the review.
	reload, retry, write func()
}

// run is the view of a deletion, and then of its result.
type run struct {
	page
	tally
	app      *app
	deletion deletion
	began    time.Time
	cancel   func()
	stopping bool
	ended    time.Time
	// result and err are written by the deletion, and may be read once it has ended.
	result model.Result
	err    error
}

func (a *app) startDeleting(d deletion) {
	ctx, cancel := context.WithCancel(a.ctx)
	r := &run{app: a, deletion: d, began: a.clock.now(), cancel: cancel}
	r.stages, r.toFree, r.live = d.stages, d.bytes, r.writeProgress
	a.runs = append(a.runs, r)
	a.home()
	a.push(r)
	now := a.clock.now
	a.background(a.finish(func() update {
		defer cancel()
		r.result, r.err = d.do(ctx, func(event model.Event) { r.add(event, now()) })
		if ctx.Err() != nil && r.err != nil && !errors.Is(r.err, context.Canceled) {
			r.err = errors.Join(r.err, context.Canceled)
		}
		return func() {
			r.ended, r.live, r.fixed, r.top, a.notice = now(), nil, r.writeResult, 0, notice{}
			// The next run needs the changes that this one did not carry out.
			a.unsaved = a.unsaved && r.err != nil
		}
	}))
}

// running returns the deletion that is under way, or nil.
func (a *app) running() *run {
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
	r.app.home()
	r.app.warn("This is the review from before the run, with your changes. Press r to read again.")
}

func (r *run) caption() (title, note string, footer []line) {
	name := r.app.clusterName()
	switch {
	case r.ended.IsZero() && r.stopping:
		return "Stopping after the requests in flight", "", nil
	case r.ended.IsZero():
		return "Deleting from " + name, "", nil
	case errors.Is(r.err, context.Canceled):
		return "Stopped deleting from " + name, "", nil
	case r.err != nil:
		return "Deleting from " + name + " did not finish", "", nil
	}
	return "Deleted from " + name, "", nil
}

func (r *run) actions() []action {
	if r.ended.IsZero() {
		return append(r.scrolling(), action{keyStop, "stop after the requests in flight (a later run finishes the job)", r.stop})
	}
	if r.err != nil {
		// All but the reload work while the cluster refuses every request.
		return append(r.scrolling(),
			action{keyReload, "review what is left", r.deletion.reload},
			action{keyDelete, "try again…", func() { r.app.home(); r.deletion.retry() }},
			action{keyBack, "back", r.leave}, action{keyWrite, "write", r.deletion.write}, action{keyQuit, "quit", r.app.quit})
	}
	return append(r.scrolling(),
		action{keyReload, "review what is left", r.deletion.reload}, action{keyBack, "", r.deletion.reload},
		action{keyQuit, "quit", r.app.quit})
}
