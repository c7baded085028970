package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// preflightTime keeps a registry that never answers from holding up a dry run.
const preflightTime = 15 * time.Second

func deletesNothing(plan model.Summary) bool {
	return plan.DeleteRevisions == 0 && plan.DeleteImages == 0
}

// prunerWarnings spends nothing on a cluster whose ImagePruner is absent or suspended.
func prunerWarnings(review *prune.Review) []string {
	if pruner := review.Snapshot().Pruner; pruner == nil || pruner.Suspended {
		return nil
	}
	return text.PrunerWarnings(review.Audit())
}

// preflight warns of what would go wrong with --confirm. It changes nothing.
func (s *session) preflight(ctx context.Context, review *prune.Review) {
	if s.source.client == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, preflightTime)
	defer cancel()
	s.warn(s.pauseWarnings(ctx)...)
	if deletesNothing(review.Summary()) {
		return
	}
	problems := s.missingRights(ctx, review)
	if usesRegistry(review.Policy()) {
		problems = append(problems, s.checkRegistry(ctx, review.Snapshot()))
		if s.restart && !s.pausePushes {
			problems = append(problems, operator.New(s.source.client).CheckRestart(ctx))
		}
	}
	for _, problem := range problems {
		switch {
		case problem == nil:
		case errors.Is(problem, context.DeadlineExceeded):
			s.warn(fmt.Sprintf("with --confirm this run may fail: the registry was not reached in %s: %v", preflightTime, problem))
		default:
			s.warn("with --confirm this run would fail: " + advice.Add(problem).Error())
		}
	}
}

// checkRegistry reaches the registry, and checks that it can be paused if it is to be.
func (s *session) checkRegistry(ctx context.Context, snapshot *model.Snapshot) error {
	_, closeRegistry, err := s.source.connection.registry.open(ctx, s.source.client, snapshot)
	if err != nil {
		return err
	}
	closeRegistry()
	if s.pausePushes {
		_, err = operator.New(s.source.client).NewPause(ctx)
	}
	return err
}
