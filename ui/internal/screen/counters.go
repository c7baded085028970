package screen

import (
	"slices"
	"sync"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Stage is the progress of one step of a deletion.
type Stage struct {
	Step model.Step
	// Total is what the plan has for it, until the step says what is left.
	Total int
	// Cost is the number of requests for each item.
	Cost float64

	started, ended       bool
	Done, spared, failed int
}

// counters adds up a deletion's events as they come, from many goroutines.
type counters struct {
	mutex  sync.Mutex
	stages []Stage
	// freed and toFree are bytes.
	freed, toFree int64
	// first is when the first of the stages with a cost began.
	first                  time.Time
	spared, failed, warned []model.Event
}

func (t *counters) add(event model.Event, now time.Time) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if event.Kind == model.Started {
		t.addOptionalStage(event.Step)
	}
	s := &Stage{}
	for i := range t.stages {
		if t.stages[i].Step == event.Step {
			s = &t.stages[i]
		}
	}
	switch event.Kind {
	case model.Started:
		s.started, s.Total = true, event.Count
		if event.Step == model.StepBlobs {
			t.toFree = event.Bytes
		}
		if s.Cost > 0 && t.first.IsZero() {
			t.first = now
		}
	case model.Deleted:
		s.Done += event.Count
		t.freed += event.Bytes
	case model.Ended:
		s.ended = true
	case model.Spared:
		s.spared++
		t.spared = append(t.spared, event)
	case model.Failed:
		s.failed++
		t.failed = append(t.failed, event)
	case model.Warned:
		t.warned = append(t.warned, event)
	}
}

// addOptionalStage shows a step that the plan did not list, once it begins.
func (t *counters) addOptionalStage(step model.Step) {
	if step != model.StepPause && step != model.StepResume && step != model.StepRestart {
		return
	}
	at := len(t.stages)
	if blobs := slices.IndexFunc(t.stages, func(s Stage) bool { return s.Step == model.StepBlobs }); step == model.StepPause && blobs >= 0 {
		at = blobs
	}
	t.stages = slices.Insert(t.stages, at, Stage{Step: step})
}

// requests returns how many have been made, and how many are still to come.
func (t *counters) requests() (done, left float64) {
	for _, s := range t.stages {
		done += s.Cost * float64(s.Done+s.failed)
		if !s.ended {
			left += s.Cost * float64(max(0, s.Total-s.Done-s.failed))
		}
	}
	return done, left
}

// estimate returns the time left at the pace so far, once there is a pace.
func (t *counters) estimate(now time.Time) (time.Duration, bool) {
	done, left := t.requests()
	elapsed := now.Sub(t.first)
	if done == 0 || elapsed < 2*time.Second {
		return 0, false
	}
	return time.Duration(float64(elapsed) * left / done), true
}
