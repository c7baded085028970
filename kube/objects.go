package kube

import (
	"context"

	"github.com/prune-review/prune-review/kube/internal/objects"
)

// Objects finds, backs up and deletes objects of any kind. Its Read must not run beside its other methods.
type Objects struct{ *objects.Objects }

// Objects asks the cluster what it serves. The skipped kinds, each given as
// resource.group, are not searched for users of a leftover.
func (c *Client) Objects(ctx context.Context, skipped []string) (*Objects, error) {
	found, err := objects.New(ctx, c.api, skipped)
	return &Objects{found}, err
}
