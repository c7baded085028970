package apply

import (
	"fmt"
	"sync"
	"time"
)

// longestPause is well above the time in which a failing request is given up.
const longestPause = 2 * time.Minute

var errPaused = fmt.Errorf("%w: the run stood still for over %s", errWatchLost, longestPause)

// vigil notices that a round has stood still, as when a laptop sleeps or the
// process is stopped. Its watch may then be dead or behind without having said so.
type vigil struct {
	mu sync.Mutex
	// last has no monotonic reading, since that clock stops during a sleep.
	last time.Time
	stop func(error)
}

func newVigil(stop func(error)) *vigil { return &vigil{last: time.Now().Round(0), stop: stop} }

// check is called before each delete. After a pause it stops the round.
func (v *vigil) check() {
	v.mu.Lock()
	defer v.mu.Unlock()
	now := time.Now().Round(0)
	if now.Sub(v.last) > longestPause {
		v.stop(errPaused)
	}
	v.last = now
}
