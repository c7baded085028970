// Package state keeps in the cluster what the runs of several machines must agree on.
package state

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// API makes one attempt at a request to the API server, in JSON.
type API interface {
	Call(ctx context.Context, method, path string, body []byte) ([]byte, error)
}

// call makes a request, and decodes the reply.
func call[Reply any](ctx context.Context, api API, method, path string, body []byte) (reply Reply, err error) {
	data, err := api.Call(ctx, method, path, body)
	if err != nil {
		return reply, err
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		return reply, fmt.Errorf("cannot decode the reply for %s: %w", path, err)
	}
	return reply, nil
}

// sleep returns early, with the cause, when ctx ends.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
