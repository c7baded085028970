package registry

import (
	"context"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/registry/internal/generic"
	"github.com/prune-review/prune-review/registry/internal/oci"
	"github.com/prune-review/prune-review/registry/internal/product"
)

// Dial greets any OCI registry, with Docker's and Podman's logins, and returns the
// adapter for its kind. Its types are internal: it is for prune-review's own use.
func Dial(ctx context.Context, address repos.Address, trust Trust) (repos.Adapter, error) {
	client, err := generic.Dial(ctx, generic.Options{
		Host: address.Host, Prefix: address.Prefix, Authorities: trust.CAs, Insecure: trust.Insecure, Keychain: oci.Keychain, Retry: retry.Default(),
	})
	if err != nil {
		return nil, err
	}
	return product.Adapter(ctx, client)
}
