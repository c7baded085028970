// Package pool sends the requests of a deletion: as many at once as the servers
// bear, again after a transient failure, and only while the lock is held.
package pool

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// MaxFailures is how many tasks in a row may fail, each after its retries, before
// the server counts as down.
const MaxFailures = 20

// Pool runs tasks side by side, as many as the pace allows.
type Pool struct {
	schedule retry.Schedule
	fence    *fence

	mu       sync.Mutex
	room     sync.Cond
	pace     pace
	running  int
	failures int // in a row
	lastErr  error
}

// New returns a pool with at most ceiling requests in flight.
func New(ceiling int, schedule retry.Schedule) *Pool {
	p := &Pool{schedule: schedule, pace: newPace(ceiling)}
	p.room.L = &p.mu
	return p
}

// Each runs a task for every item and waits for them. It starts no more once ctx
// has ended or the server is down. A task reports its own failure, and returns
// it only so that an outage is noticed.
func Each[Item any](ctx context.Context, p *Pool, items iter.Seq[Item], task func(Item) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pace.restart()
	p.failures = 0
	var stopped error
	for item := range items {
		for p.running >= p.pace.limit {
			p.room.Wait()
		}
		stopped = context.Cause(ctx)
		if stopped == nil && p.failures >= MaxFailures {
			stopped = fmt.Errorf("stopped after %d failures in a row, the last with: %w\nrun again to finish", MaxFailures, p.lastErr)
		}
		if stopped != nil {
			break
		}
		p.running++
		go func() { p.done(task(item)) }()
	}
	for p.running > 0 {
		p.room.Wait()
	}
	if stopped == nil {
		return context.Cause(ctx)
	}
	return stopped
}

func (p *Pool) done(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running--
	if err == nil {
		p.failures = 0
	} else {
		p.failures++
	}
	p.lastErr = err
	p.room.Signal()
}

// Request tries send until it succeeds or the schedule ends. The end of ctx stops
// the retries, but never an attempt under way: its outcome would be unknown.
func (p *Pool) Request(ctx context.Context, send func(context.Context) error) error {
	return p.schedule.Do(ctx, func() error {
		if err := p.CheckLock(ctx); err != nil {
			return err
		}
		started := time.Now()
		err := send(context.WithoutCancel(ctx))
		transient, failed := errors.AsType[*model.TransientError](err)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.pace.observe(time.Since(started), failed && transient.Throttled)
		return err
	})
}
