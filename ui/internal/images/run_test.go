package images

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var (
	sparedEvent = model.Event{
		Step: model.StepCatchUp, Kind: model.Spared, Subject: "shop/web:latest #4",
		Reason: model.Reason{Rule: model.RuleInUse, UsedBy: []model.Usage{{Kind: "Pod", Namespace: "shop", Name: "web-7d9f"}}},
	}
	failedEvent = model.Event{Step: model.StepBlobs, Kind: model.Failed, Subject: "blob 5be1c07a94d3", Err: errors.New("the registry answered 503")}
)

// startRun leaves a deletion halfway through its blobs, 100 seconds in. It ends
// with what is sent, or when it is stopped.
func startRun(t *testing.T) (*cluster, chan<- error) {
	end, emits := make(chan error, 1), make(chan func(model.Event))
	d := openCluster(t, func(_ *cluster, images *Config) {
		images.Delete = func(ctx context.Context, _ *prune.Review, emit func(model.Event)) (result model.Result, err error) {
			emits <- emit
			select {
			case err = <-end:
			case <-ctx.Done():
				err = ctx.Err()
			}
			result = model.Result{Counts: model.Counts{Revisions: 4, Images: 4, Blobs: 50, Bytes: 1000 * mib}, Journal: "state/prod.jsonl", Spared: []model.Event{sparedEvent}}
			if err != nil {
				result.Failed = []model.Event{failedEvent}
			}
			return result, err
		}
	})
	d.Press("x")
	d.Wait(time.Second)
	d.Paused = true
	d.Press("y")
	d.Wait(screen.TypingGap)
	emit := <-emits
	for step, count := range []int{0, 0, 4, 0, 9} {
		for _, kind := range []model.EventKind{model.Started, model.Deleted, model.Ended} {
			emit(model.Event{Step: model.Step(step), Kind: kind, Count: count})
		}
	}
	emit(sparedEvent)
	emit(model.Event{Step: model.StepBlobs, Kind: model.Started, Count: 110, Bytes: 2200 * mib})
	var workers sync.WaitGroup
	for range 50 {
		workers.Go(func() { emit(model.Event{Step: model.StepBlobs, Kind: model.Deleted, Count: 1, Bytes: 20 * mib}) })
	}
	workers.Wait()
	emit(failedEvent)
	d.Wait(100 * time.Second)
	return d, end
}

func TestProgressAndResult(t *testing.T) {
	d, end := startRun(t)
	d.Golden("progress")
	d.Press("q esc x r")
	end <- nil
	if d.Resume(); d.Exited {
		t.Error("q left a deletion that was running")
	}
	d.Golden("result")
	d.Press("r")
	d.Sees("NAMESPACE")
	d.Press("q")
	if results, err := d.App.Outcome(); !d.Exited || err != nil || len(results) != 1 || results[0].Counts.Blobs != 50 {
		t.Errorf("exited is %v, with %+v and %v", d.Exited, results, err)
	}
}

func TestAFailedRunFailsTheReview(t *testing.T) {
	d, end := startRun(t)
	failure := errors.New("1 deletion failed; run again to finish")
	end <- failure
	d.Resume().Golden("result-failed")
	if _, err := d.App.Outcome(); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestCtrlCStopsARunAndShowsWhatItDid(t *testing.T) {
	d, _ := startRun(t)
	d.Press("ctrl+c ctrl+c")
	d.Sees("Stopping")
	d.Resume().Sees("You stopped it", "restart of the registry is still owed")
	if results, err := d.App.Outcome(); d.Exited || len(results) != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("exited is %v, with %+v and %v", d.Exited, results, err)
	}
}
