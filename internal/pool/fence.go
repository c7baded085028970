package pool

import (
	"context"
	"errors"
)

// Lock keeps other runs away.
type Lock interface {
	// Hold fails unless the lock is held now. Its term changes whenever the lock
	// was renewed late, as after a pause of the process.
	Hold(context.Context) (term int, err error)
}

var errLapsed = errors.New("the run stood still, or renewed its lock late, so what it had read may be out of date\nrun again to finish")

// fence lets writes through for one term of a lock.
type fence struct {
	lock Lock
	term int
	stop context.CancelCauseFunc
}

// UnderLock runs do, and stops its requests when the lock's present term ends.
// With no lock, every request goes through.
func (p *Pool) UnderLock(ctx context.Context, lock Lock, do func(context.Context) error) error {
	if lock == nil {
		return do(ctx)
	}
	term, err := lock.Hold(ctx)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p.fence = &fence{lock: lock, term: term, stop: stop}
	err = do(ctx)
	if cause := context.Cause(ctx); Fenced(cause) && !Fenced(err) {
		return errors.Join(cause, err)
	}
	return err
}

// CheckLock is called before each write. When it fails, it ends the term's context too.
func (p *Pool) CheckLock(ctx context.Context) error {
	if p.fence == nil {
		return nil
	}
	term, err := p.fence.lock.Hold(context.WithoutCancel(ctx))
	if err == nil && term != p.fence.term {
		err = errLapsed
	}
	if err != nil {
		err = fenceError{err}
		p.fence.stop(err)
	}
	return err
}

// fenceError hides the kind of its cause: a failure to renew the lock says
// nothing about a stream or a blob.
type fenceError struct{ cause error }

func (e fenceError) Error() string { return e.cause.Error() }

// Fenced reports whether a write was not sent because of the lock.
func Fenced(err error) bool {
	_, ok := errors.AsType[fenceError](err)
	return ok
}

// Lapsed reports whether the lock is still held, but in a new term.
func Lapsed(err error) bool { return errors.Is(err, fenceError{errLapsed}) }
