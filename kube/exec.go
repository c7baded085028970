package kube

import (
	"context"
	"io"

	"github.com/prune-review/prune-review/kube/internal/podexec"
)

// ExecInRegistry runs a command in one of the registry's ready pods, and fails unless it exits 0.
func (c *Client) ExecInRegistry(ctx context.Context, command []string, stdout io.Writer) error {
	return podexec.Run(ctx, c.api, command, stdout)
}
