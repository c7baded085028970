package integrated

import (
	"context"

	"github.com/prune-review/prune-review/internal/operator"
)

// Capacity returns the size of the registry's claim, or 0.
func (r *Registry) Capacity(ctx context.Context) int64 { return operator.New(r.Client).Capacity(ctx) }
