package apply

import (
	"context"
	"errors"

	"github.com/prune-review/prune-review/model"
)

// Lock keeps other runs away.
type Lock interface {
	// Hold fails unless the lock is held now. Its term changes whenever the lock
	// was renewed late, as after a pause of the process.
	Hold(context.Context) (term int, err error)
}

var errLapsed = errors.New("the run stood still, or renewed its lock late, so what it had read may be out of date\nrun again to finish")

// fence lets writes through for one term of a lock. A nil fence lets all through.
type fence struct {
	lock Lock
	term int
	stop context.CancelCauseFunc
}

// check is called before each write. When it fails, it ends the term's context too.
func (f *fence) check(ctx context.Context) error {
	if f == nil {
		return nil
	}
	term, err := f.lock.Hold(context.WithoutCancel(ctx))
	if err == nil && term != f.term {
		err = errLapsed
	}
	if err != nil {
		err = fenceError{err}
		f.stop(err)
	}
	return err
}

// fenceError says that a write was not sent. It hides the kind of its cause: a
// failure to renew the lock says nothing about a stream or a blob.
type fenceError struct{ cause error }

func (e fenceError) Error() string { return e.cause.Error() }

func fenced(err error) bool {
	_, ok := errors.AsType[fenceError](err)
	return ok
}

func lapsed(err error) bool { return errors.Is(err, fenceError{errLapsed}) }

// inOneTerm runs do with a fence for the lock's present term.
func inOneTerm(ctx context.Context, lock Lock, do func(context.Context, *fence) error) error {
	if lock == nil {
		return do(ctx, nil)
	}
	term, err := lock.Hold(ctx)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err = do(ctx, &fence{lock: lock, term: term, stop: stop})
	if cause := context.Cause(ctx); fenced(cause) && !fenced(err) {
		return errors.Join(cause, err)
	}
	return err
}

// UnderLock runs do with streams that refuse every write once the lock has
// lapsed or is lost. What do writes must follow from what it reads itself.
func UnderLock(ctx context.Context, lock Lock, streams Streams, do func(context.Context, Streams) error) error {
	return inOneTerm(ctx, lock, func(ctx context.Context, f *fence) error { return do(ctx, fencedStreams{streams, f}) })
}

// underLock runs do, and stops the run's requests when the lock's present term ends.
func (r *run) underLock(ctx context.Context, do func(context.Context) error) error {
	return inOneTerm(ctx, r.Lock, func(ctx context.Context, f *fence) error {
		r.pool.fence = f
		return do(ctx)
	})
}

// fencedStreams checks before each write, since one task makes several.
type fencedStreams struct {
	Streams
	fence *fence
}

func (s fencedStreams) UpdateSpec(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	if err := s.fence.check(ctx); err != nil {
		return from, err
	}
	return s.Streams.UpdateSpec(ctx, from, want)
}

func (s fencedStreams) UpdateStatus(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	if err := s.fence.check(ctx); err != nil {
		return from, err
	}
	return s.Streams.UpdateStatus(ctx, from, want)
}
