package pool

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// load sends requests to a server that answers by how many are in flight, on a
// fake clock. It returns the mean number in flight over the second half.
func load(t *testing.T, ceiling int, answer func(inFlight int) (time.Duration, error)) (mean, peak, refused int) {
	t.Helper()
	const requests = 4000
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var inFlight, sum, samples int
		p := New(ceiling, retry.Default())
		items := make([]int, requests)
		for i := range items {
			items[i] = i
		}
		err := Each(t.Context(), p, slices.Values(items), func(i int) error {
			err := p.Request(t.Context(), func(context.Context) error {
				mu.Lock()
				inFlight++
				latency, err := answer(inFlight)
				if peak = max(peak, inFlight); i > requests/2 {
					sum, samples = sum+inFlight, samples+1
				}
				if err != nil {
					refused++
				}
				mu.Unlock()
				time.Sleep(latency)
				mu.Lock()
				defer mu.Unlock()
				inFlight--
				return err
			})
			if err != nil {
				t.Errorf("request %d was given up: %v", i, err)
			}
			return err
		})
		if mean = sum / samples; err != nil {
			t.Error(err)
		}
	})
	return mean, peak, refused
}

func idle(int) (time.Duration, error) { return 20 * time.Millisecond, nil }

func TestPaceRisesOnAnIdleServer(t *testing.T) {
	if mean, peak, _ := load(t, 64, idle); mean < 32 || peak > 64 {
		t.Errorf("%d in flight on average and %d at most, want 32 to 64", mean, peak)
	}
}

func TestWorkersAreACeiling(t *testing.T) {
	if _, peak, _ := load(t, 3, idle); peak != 3 {
		t.Errorf("%d in flight at most, want 3", peak)
	}
}

func TestPaceBacksOffOn429(t *testing.T) {
	mean, _, refused := load(t, 64, func(inFlight int) (time.Duration, error) {
		if inFlight > 10 {
			return time.Millisecond, &model.TransientError{Err: errors.New("429"), Throttled: true, RetryAfter: time.Second}
		}
		return idle(inFlight)
	})
	if mean > 10 || refused > 200 {
		t.Errorf("%d in flight on average and %d of 4,000 refused, against a limit of 10", mean, refused)
	}
}

func TestPaceBacksOffAsLatencyRises(t *testing.T) {
	// Past eight at once, requests only queue.
	mean, _, _ := load(t, 64, func(inFlight int) (time.Duration, error) {
		return 20 * time.Millisecond * time.Duration(max(8, inFlight)) / 8, nil
	})
	if mean < 8 || mean > 24 {
		t.Errorf("%d in flight on average, want 8 to 24", mean)
	}
}

func TestPaceRecoversFromASlowSpell(t *testing.T) {
	served := 0
	mean, _, _ := load(t, 64, func(int) (time.Duration, error) {
		if served++; served > 200 {
			return 200 * time.Millisecond, nil
		}
		return idle(0)
	})
	if mean < 24 {
		t.Errorf("%d in flight on average, though the slowness is not of our making", mean)
	}
}

func TestAnOutageStopsTheStep(t *testing.T) {
	tried := 0
	err := Each(t.Context(), New(1, retry.Schedule{}), slices.Values(make([]int, 1000)), func(int) error { tried++; return errors.New("500") })
	if tried != MaxFailures || err == nil || !strings.Contains(err.Error(), "run again") {
		t.Errorf("tried %d and got %v, want %d and advice", tried, err, MaxFailures)
	}
}

func TestRequestsFromBeforeACutDoNotCutAgain(t *testing.T) {
	p := newPace(64)
	for range firstLimit {
		p.observe(0, true)
	}
	if p.limit != firstLimit/2 {
		t.Errorf("the limit is %d", p.limit)
	}
}

func TestAnInterruptStartsNoFurtherTaskAndFailsTheStep(t *testing.T) {
	for _, items := range [][]int{{1}, {1, 2, 3}} {
		ctx, interrupt := context.WithCancel(t.Context())
		started := 0
		err := Each(ctx, New(1, retry.Schedule{}), slices.Values(items), func(int) error {
			started++
			interrupt()
			return nil
		})
		if started != 1 || !errors.Is(err, context.Canceled) {
			t.Errorf("%d tasks started: %v", started, err)
		}
	}
}
