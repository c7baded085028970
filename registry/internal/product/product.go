// Package product tells which product a registry is, and chooses its adapter.
package product

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/generic"
	"github.com/prune-review/prune-review/registry/internal/harbor"
	"github.com/prune-review/prune-review/registry/internal/quay"
)

// Adapter goes by the host and the greeting, and sends no request.
func Adapter(ctx context.Context, client *generic.Client) (repos.Adapter, error) {
	login, err := authn.Authorization(ctx, client.Login)
	if err != nil {
		return nil, fmt.Errorf("cannot read your login for %s: %w", client.Base.Host, err)
	}
	service, realm := client.Challenge.Parameters["service"], client.Challenge.Parameters["realm"]
	switch host := client.Base.Hostname(); {
	case host == "ghcr.io":
		return reviewOnly{client, "GHCR", "GitHub's packages API or the package's page"}, nil
	case host == "index.docker.io" || host == "registry-1.docker.io":
		return reviewOnly{client, "Docker Hub", "Docker Hub's own API or the repository's page"}, nil
	case service == "harbor-registry":
		return harbor.New(client, login), nil
	case strings.HasSuffix(realm, "/v2/auth") && string(bytes.TrimSpace(client.Greeting.Body)) == "true":
		return quay.New(client, login), nil
	case service == "container_registry" && strings.HasSuffix(realm, "/v2/token"):
		return gitea{client}, nil
	}
	return client, nil
}

// reviewOnly is a registry that deletes no tag through the OCI API.
type reviewOnly struct {
	*generic.Client
	kind, deleteWith string
}

func (r reviewOnly) Capabilities() model.Capabilities {
	return model.Capabilities{
		Kind: r.kind, Undo: "only as far as " + r.kind + " offers it", Reclaim: "once you delete with " + r.deleteWith,
		CannotDelete: r.kind + " does not delete a tagged image through the registry API, so it can only be reviewed\n" +
			"save the review, and delete what it lists with " + r.deleteWith,
	}
}

// Repositories asks for nothing: Docker Hub has no catalog, and GHCR's is that of all its users.
func (r reviewOnly) Repositories(context.Context, string) ([]model.StreamName, error) {
	return nil, fmt.Errorf("%s has no catalog of one owner's repositories", r.kind)
}

// gitea differs from any registry only in what becomes of a deletion. Forgejo greets alike.
type gitea struct{ *generic.Client }

func (gitea) Capabilities() model.Capabilities {
	return model.Capabilities{
		Kind: "Gitea", Undo: "only for an image whose layers another still has: Gitea stops serving the rest at once",
		Reclaim: "when Gitea's cron task cleanup_packages runs, by default at midnight for what is a day old",
	}
}
