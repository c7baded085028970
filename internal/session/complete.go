package session

import (
	"context"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// AnyRegistry is an Inventory whose Read gives only the users. It lists no untagged
// manifest, so it is read last, and asked for each digest that any source names.
type AnyRegistry interface {
	Complete(ctx context.Context, snapshot *model.Snapshot, progress func(model.KindStatus)) error
	// Advise returns warnings about what keeps a review from freeing more.
	Advise(ctx context.Context, review *prune.Review) []string
}

func (s *Session) complete(ctx context.Context, snapshot *model.Snapshot, progress func(model.KindStatus)) error {
	registry, ok := s.inventory.(AnyRegistry)
	if !ok {
		return nil
	}
	// A repository may have the state namespace's name, and be no part of it.
	snapshot.State = model.StateNamespace{}
	return registry.Complete(ctx, snapshot, progress)
}

func (s *Session) advise(ctx context.Context, review *prune.Review) {
	if registry, ok := s.inventory.(AnyRegistry); ok && review != nil {
		review.Snapshot().Warnings = append(review.Snapshot().Warnings, registry.Advise(ctx, review)...)
	}
}

// Registry says how the plan's registry was read. It is nil for a cluster's plan.
func (p *SavedPlan) Registry() *model.RegistryInputs { return p.inputs.Registry }
