package session

import (
	"context"
	"time"

	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/model"
)

// capacityTime bounds a look-up that only adds a figure to a review.
const capacityTime = 5 * time.Second

// Capacity returns the size of the registry's storage, or 0 if its Executor cannot tell.
func (s *Session) Capacity(ctx context.Context) int64 {
	registry, ok := s.executor.(interface{ Capacity(context.Context) int64 })
	if !ok {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, capacityTime)
	defer cancel()
	return registry.Capacity(ctx)
}

// TakesRules is false for the review of a saved plan, which no new rule can widen.
func (s *Session) TakesRules() bool { return s.options.Plan == nil }

// FixedRevisions reports whether a flag gives the count of revisions.
func (s *Session) FixedRevisions() bool { return s.options.Policy.KeepTagRevisions != nil }

// PolicyFile is the path of the policy in force, or empty.
func (s *Session) PolicyFile() string {
	if name := s.layers.Name(); policy.IsFile(name) {
		return name
	}
	return ""
}

// CheckRule refuses a rule that SavePolicy could not write.
func (s *Session) CheckRule(rule model.TagRule) error { return policy.CheckRule(rule) }

// SavePolicy adds rules to a file, which is the session's policy from then on: see [policy.Layers.Save].
func (s *Session) SavePolicy(path string, inForce model.Policy, rules []model.TagRule) error {
	return s.layers.Save(path, inForce, rules)
}
