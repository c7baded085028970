package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// Obstacles returns what stops a review from being carried out. Run asks it too.
func (s *Session) Obstacles(review *prune.Review) []error {
	found := []error{RequireComplete(review.Snapshot()), s.options.Limit.refuse(review.Loss()), s.refuseTrash(review.Policy())}
	return slices.DeleteFunc(found, func(err error) bool { return err == nil })
}

// RequireComplete refuses a snapshot with a kind that could not be read, since that may name any image.
func RequireComplete(snapshot *model.Snapshot) error {
	unread := snapshot.Unread()
	if len(unread) == 0 {
		return nil
	}
	const shown = 5
	lines := []string{"cannot tell which images are in use:"}
	for _, kind := range unread[:min(shown, len(unread))] {
		problem := "listing " + kind.Resource + " " + kind.Problem
		if kind.Source != "" {
			problem += " (context " + kind.Source + ")"
		}
		lines = append(lines, problem)
	}
	if more := len(unread) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more kinds", more))
	}
	names := seq.MapSlice(unread, func(kind model.KindStatus) string { return kind.Resource })
	return fault.KindsUnread.About(strings.Join(names, ","), errors.New(strings.Join(lines, "\n  ")))
}

// CheckAccess tells, before the user has reviewed anything, whether a deletion
// could go ahead. It changes nothing, and needs an Executor.
func (s *Session) CheckAccess(ctx context.Context, snapshot *model.Snapshot) error {
	var planned model.Policy
	if s.options.Plan != nil {
		planned = s.options.Plan.signed.Policy
	}
	return s.executor.CheckAccess(ctx, snapshot, s.options.Policy.Over(planned))
}

// PreflightTime keeps a registry that never answers from holding up a dry run.
const PreflightTime = 15 * time.Second

// Preflight returns what an earlier run has left in force, and what would make
// a run of this review fail. It changes nothing.
func (s *Session) Preflight(ctx context.Context, review *prune.Review) (pending []string, problems []error) {
	ctx, cancel := context.WithTimeout(ctx, PreflightTime)
	defer cancel()
	pending = s.Pending(ctx)
	if !s.Offline() && !DeletesNothing(review) {
		problems = s.executor.Preflight(ctx, review)
	}
	return pending, slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

// DeletesNothing reports whether a review marks neither a revision nor an image.
func DeletesNothing(review *prune.Review) bool {
	plan := review.Summary()
	return plan.DeleteRevisions == 0 && plan.DeleteImages == 0
}
