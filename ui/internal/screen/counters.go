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

func (c *counters) add(event model.Event, now time.Time) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if event.Kind == model.Started {
		c.addOptionalStage(event.Step)
	}
	s := &Stage{}
	for i := range c.stages {
		if c.stages[i].Step == event.Step {
			s = &c.stages[i]
		}
	}
	switch event.Kind {
	case model.Started:
		s.started, s.Total = true, event.Count
		if event.Step == model.StepBlobs {
			c.toFree = event.Bytes
		}
		if s.Cost > 0 && c.first.IsZero() {
			c.first = now
		}
	case model.Deleted:
		s.Done += event.Count
		c.freed += event.Bytes
	case model.Ended:
		s.ended = true
	case model.Spared:
		s.spared++
		c.spared = append(c.spared, event)
	case model.Failed:
		s.failed++
		c.failed = append(c.failed, event)
	case model.Warned:
		c.warned = append(c.warned, event)
	}
}

// addOptionalStage shows a step that the plan did not list, once it begins.
func (c *counters) addOptionalStage(step model.Step) {
	if step != model.StepPause && step != model.StepResume && step != model.StepRestart {
		return
	}
	at := len(c.stages)
	if blobs := slices.IndexFunc(c.stages, func(s Stage) bool { return s.Step == model.StepBlobs }); step == model.StepPause && blobs >= 0 {
		at = blobs
	}
	c.stages = slices.Insert(c.stages, at, Stage{Step: step})
}

// requests returns how many have been made, and how many are still to come.
func (c *counters) requests() (done, left float64) {
	for _, s := range c.stages {
		done += s.Cost * float64(s.Done+s.failed)
		if !s.ended {
			left += s.Cost * float64(max(0, s.Total-s.Done-s.failed))
		}
	}
	return done, left
}

// estimate returns the time left at the pace so far, once there is a pace.
func (c *counters) estimate(now time.Time) (time.Duration, bool) {
	done, left := c.requests()
	elapsed := now.Sub(c.first)
	if done == 0 || elapsed < 2*time.Second {
		return 0, false
	}
	return time.Duration(float64(elapsed) * left / done), true
}
