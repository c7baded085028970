// Package state keeps in the cluster what the runs of several machines must agree on.
package state

import (
	"context"
	"time"
)

// sleep returns early, with the cause, when ctx ends.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
