package integrated

import (
	"context"
	"fmt"

	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// CheckAccess implements session.Executor.
func (r *Registry) CheckAccess(ctx context.Context, snapshot *model.Snapshot, rules model.Policy) error {
	const refusal = "you may not %s\ngrant the role that `prune-review rbac` prints, or system:image-pruner"
	switch {
	case !rules.UntagOnly && r.denied(ctx, deleteImages, ""):
		return fmt.Errorf(refusal, deleteImages)
	// For a policy that includes only some streams, rights in their namespaces may do.
	case len(rules.Include) == 0 && r.denied(ctx, updateStatus, rules.Namespace):
		return fmt.Errorf(refusal, updateStatus)
	case !usesRegistry(rules) || len(snapshot.Images) == 0:
		return nil
	}
	return r.checkRegistry(ctx, snapshot)
}

// Preflight implements session.Executor.
func (r *Registry) Preflight(ctx context.Context, review *prune.Review) []error {
	problems := append(r.missingRights(ctx, review), r.checkTrash(ctx, review.Policy()))
	if usesRegistry(review.Policy()) {
		problems = append(problems, r.checkRegistry(ctx, review.Snapshot()))
		if r.Restart && !r.PausePushes {
			problems = append(problems, operator.New(r.Client).CheckRestart(ctx))
		}
	}
	return problems
}

// checkRegistry reaches the registry, and checks that it can be paused if it is to be.
func (r *Registry) checkRegistry(ctx context.Context, snapshot *model.Snapshot) error {
	_, closeRegistry, err := r.Endpoint.Open(ctx, r.Client, snapshot)
	if err != nil {
		return err
	}
	closeRegistry()
	if r.PausePushes {
		_, err = operator.New(r.Client).NewPause(ctx)
	}
	return err
}
