package session

import (
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/protect"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// locker is an Executor that can keep other runs away from the state namespace.
type locker interface {
	// WithLock gives work a check to make before each write.
	WithLock(ctx context.Context, cluster model.Cluster, emit func(model.Event), work func(check func(context.Context) error) error) error
}

// Protection is one request to bring the holds up to date.
type Protection struct {
	Release protect.Release
	// Confirm is false for a dry run, which takes no lock.
	Confirm  bool
	Progress func(model.KindStatus)
	// Emit is told of the wait for the lock, and of its warnings.
	Emit func(model.Event)
}

// CanProtect returns what would make Protect refuse. It changes nothing.
func (s *Session) CanProtect(ctx context.Context) error {
	namespace, hasState := s.State()
	if _, canLock := s.executor.(locker); !hasState || !canLock {
		return errors.New("holds need a whole cluster: they cannot be made from a file, one namespace or another registry")
	}
	return namespace.Usable(ctx)
}

// Protect makes the cluster's ImagePruner keep what the session keeps. With a kind
// unread it holds what it can see, and returns the report along with an error.
func (s *Session) Protect(ctx context.Context, request Protection) (report *model.Report, err error) {
	if err := s.CanProtect(ctx); err != nil {
		return nil, err
	}
	namespace, _ := s.State()
	s.reading.Lock()
	defer s.reading.Unlock()
	if !request.Confirm {
		return s.protect(ctx, namespace, request)
	}
	// All is read under the lock, or a hold that another run has just added might be dropped.
	err = s.executor.(locker).WithLock(ctx, s.Cluster(), request.Emit, func(check func(context.Context) error) error {
		namespace.BeforeWrite = check
		if err := namespace.Ensure(ctx); err != nil {
			return err
		}
		report, err = s.protect(ctx, namespace, request)
		return err
	})
	return report, err
}

// runAndProtect writes the holds last, so that they cover what the run has put
// back. It does so after a failure too: the ImagePruner will run all the same.
func (s *Session) runAndProtect(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error) {
	if err := s.CanProtect(ctx); err != nil {
		return model.Result{}, err
	}
	result, err := s.run(ctx, review, emit)
	if ctx.Err() != nil {
		return result, err
	}
	report, protectErr := s.Protect(ctx, Protection{Confirm: true, Emit: emit})
	if report != nil {
		for _, message := range report.Warnings {
			result.Warned = append(result.Warned, Warning(errors.New(message)))
		}
		emit(Warning(Notice(protect.Summary(*report, true))))
	}
	if errors.Is(err, fault.KindsUnread) && errors.Is(protectErr, fault.KindsUnread) {
		return result, err
	}
	return result, errors.Join(err, protectErr)
}

func (s *Session) protect(ctx context.Context, namespace state.Namespace, request Protection) (*model.Report, error) {
	scan := s.scan(request.Progress)
	scan.SkipRecords = true
	previous := s.sources.last
	snapshot, err := s.read(ctx, previous, scan)
	if err != nil {
		return nil, err
	}
	reading, err := s.readingOf(snapshot)
	if err != nil {
		return nil, err
	}
	review, err := s.layers.Decide(snapshot, nil)
	if err != nil {
		return nil, err
	}
	holds, err := protect.ReadHolds(ctx, namespace)
	if err != nil {
		return nil, err
	}
	plan, err := protect.NewPlan(review, reading, holds, request.Release)
	if err != nil {
		return nil, err
	}
	if request.Confirm {
		if err := plan.Write(ctx, namespace); err != nil {
			return nil, err
		}
	}
	report := plan.Report()
	if previous == nil { // else they were given with the review
		report.Warnings = append(review.Warnings(), report.Warnings...)
	}
	return &report, RequireComplete(snapshot)
}
