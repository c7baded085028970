package apply

import (
	"fmt"
	"sync"
	"time"
)

// longestSuspension is well above the time in which a failing request is given up.
const longestSuspension = 2 * time.Minute

var errSuspended = fmt.Errorf("%w: the run stood still for over %s", errWatchLost, longestSuspension)

// suspendDetector notices that a round has stood still, as when a laptop
// sleeps or the process is stopped. Its watch may then be dead or behind, with no error.
type suspendDetector struct {
	mu sync.Mutex
	// last has no monotonic reading, since that clock stops during a sleep.
	last time.Time
	stop func(error)
}

func newSuspendDetector(stop func(error)) *suspendDetector {
	return &suspendDetector{last: time.Now().Round(0), stop: stop}
}

// check is called before each delete. After a suspension it stops the round.
func (d *suspendDetector) check() {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now().Round(0)
	if now.Sub(d.last) > longestSuspension {
		d.stop(errSuspended)
	}
	d.last = now
}
