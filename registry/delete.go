package registry

import (
	"context"
	"net/http"
	"net/url"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

const blobsPath = "/admin/blobs/"

// DeleteLayerLink removes a repository's link to a layer or a config. An absent
// link is no error.
func (c *Client) DeleteLayerLink(ctx context.Context, stream model.StreamName, blob model.Digest) error {
	return c.deleteLink(ctx, linkPath(stream, "blobs", blob))
}

// DeleteManifestLink removes a repository's link to a manifest. An absent link
// is no error.
func (c *Client) DeleteManifestLink(ctx context.Context, stream model.StreamName, manifest model.Digest) error {
	return c.deleteLink(ctx, linkPath(stream, "manifests", manifest))
}

func (c *Client) deleteLink(ctx context.Context, path string) error {
	answer, err := c.send(ctx, http.MethodDelete, path)
	if err != nil || deleted(answer) || answer.Status == http.StatusNotFound {
		return err
	}
	return deleteFailure(answer)
}

// DeleteBlob removes content for every repository, with no check and no way
// back. The registry confirms an absent blob too, so a 404 comes from something
// else and is an error: taking it for success would orphan the blob.
func (c *Client) DeleteBlob(ctx context.Context, blob model.Digest) error {
	answer, err := c.send(ctx, http.MethodDelete, blobsPath+blob.String())
	switch {
	case err != nil || deleted(answer):
		return err
	case answer.Status == http.StatusNotFound:
		return notIntegrated(answer)
	}
	return deleteFailure(answer)
}

func linkPath(stream model.StreamName, kind string, digest model.Digest) string {
	return "/v2/" + url.PathEscape(stream.Namespace) + "/" + url.PathEscape(stream.Name) + "/" + kind + "/" + digest.String()
}

func deleted(r connect.Reply) bool {
	return r.Status == http.StatusNoContent || r.Status == http.StatusAccepted
}

func deleteFailure(r connect.Reply) error {
	if r.Refused() {
		return lacksRight(r, "deleting", "delete images", "the role that `prune-review rbac` prints, or system:image-pruner")
	}
	return r.Failure()
}
