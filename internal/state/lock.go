package state

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

const (
	renewEvery = 2 * time.Second
	// trustedFor is less than leaseDuration, so that a request that was sent in
	// time ends before another run begins.
	trustedFor = 10 * time.Second
	// renewTimeout leaves time for another attempt after one that hangs.
	renewTimeout = 4 * time.Second
)

// leaseAccess is what a run may do with the Lease.
type leaseAccess uint8

const (
	mayWrite leaseAccess = iota
	mayRead
	mayNotRead
)

// Lock is one run's right to change the cluster. It is safe for concurrent use.
type Lock struct {
	// Warnings says which other runs the lock cannot keep out.
	Warnings []error

	api      kubeapi.Client
	file     *flock.Flock
	identity string
	access   leaseAccess
	// seenVersion is the Lease's resourceVersion before it was taken, since seenAt.
	seenVersion string
	seenAt      time.Time

	stopRenewing func()
	renewing     sync.Mutex // one renewal at a time

	mu      sync.Mutex
	renewed time.Time // when the last renewal that succeeded began
	term    int
	lost    error
}

// Hold returns if the lock is held now, and renews it first if that is overdue.
// The term changes after every late renewal, as when the process was stopped or
// the machine slept. What was read in an earlier term may be out of date.
func (l *Lock) Hold(ctx context.Context) (term int, err error) {
	err = retry.Default().Do(ctx, func() (err error) {
		for {
			var trusted bool
			term, trusted, err = l.status()
			if trusted || err != nil {
				return err
			}
			if err := l.renew(ctx); err != nil {
				return fmt.Errorf("cannot renew %s, so the run has stopped: %w", leaseTitle, err)
			}
		}
	})
	return term, err
}

// Taken reports whether another run is known to have taken the lock.
func (l *Lock) Taken() bool {
	_, _, lost := l.status()
	return lost != nil
}

func (l *Lock) status() (term int, trusted bool, lost error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.term, !overdue(l.renewed), l.lost
}

// overdue asks both clocks: the monotonic one stops while a machine sleeps, and
// the wall clock can be set back.
func overdue(renewed time.Time) bool {
	return max(time.Since(renewed), time.Since(renewed.Round(0))) >= trustedFor
}

// Release gives the lock up, even after ctx has ended. If that fails, the Lease runs out.
func (l *Lock) Release(ctx context.Context) {
	l.stopRenewing()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewTimeout)
	defer cancel()
	if l.access == mayWrite {
		if current, err := readLease(ctx, l.api); err == nil && current.holder() == l.identity {
			_ = current.write(ctx, l.api, "")
		}
	}
	_ = l.file.Unlock() // the end of the process unlocks it too
}

// startRenewing goes on after ctx has ended, since an interrupted run still has
// requests in flight.
func (l *Lock) startRenewing(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	ticking, stop := context.WithCancel(ctx)
	var renewer sync.WaitGroup
	renewer.Go(func() {
		for retry.Sleep(ticking, renewEvery) == nil {
			_ = l.renew(ctx) // Hold reports a failure that lasts
		}
	})
	l.stopRenewing = func() {
		stop()
		renewer.Wait()
	}
}

// renew records its outcome. A Lease that another run has taken is no error of its own.
func (l *Lock) renew(ctx context.Context) error {
	l.renewing.Lock()
	defer l.renewing.Unlock()
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, renewTimeout)
	defer cancel()
	lost, err := l.extendLease(ctx)
	if err != nil && (errors.Is(err, model.ErrConflict) || errors.Is(ctx.Err(), context.DeadlineExceeded)) {
		return &model.TransientError{Err: err}
	} else if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if overdue(l.renewed) {
		l.term++
	}
	if l.lost == nil {
		l.renewed, l.lost = started, lost
	}
	return nil
}

// extendLease writes the Lease again. A run that may only read it checks that
// nobody has taken it.
func (l *Lock) extendLease(ctx context.Context) (lost, err error) {
	if l.access == mayNotRead {
		return nil, nil
	}
	current, err := readLease(ctx, l.api)
	switch {
	case err != nil:
		return nil, err
	case l.access == mayRead && current.ResourceVersion == l.seenVersion:
		return nil, nil
	case current.holder() == l.identity:
		return nil, current.write(ctx, l.api, l.identity)
	}
	taker := current.holder()
	if taker == "" {
		taker = "another run, or deleted"
	}
	return fmt.Errorf("%s was taken by %s, so this run has stopped\nrun again when the other has ended", leaseTitle, taker), nil
}
