package generic

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"

	"github.com/prune-review/prune-review/model"
)

func (c *Client) sendDelete(ctx context.Context, repository model.StreamName, reference string) (Reply, error) {
	return c.Do(ctx, PushScope(repository), Request{Method: http.MethodDelete, Path: ManifestPath(repository, reference)})
}

// deleteFailure is nil if the reply says that the thing is gone.
func (c *Client) deleteFailure(reply Reply, err error) error {
	switch {
	case err != nil || reply.Status/100 == 2 || reply.Status == http.StatusNotFound:
		return err
	case reply.Refused() && reply.Code != "" && reply.Code != "UNAUTHORIZED" && reply.Code != "DENIED":
		return fmt.Errorf("the registry at %s answered %s, so a rule of its own protects it", c.Base.Host, reply)
	}
	return c.Failure(reply)
}

// CheckDelete implements repos.Adapter, by deleting a digest that cannot exist.
func (c *Client) CheckDelete(ctx context.Context, repository model.StreamName) error {
	reply, err := c.sendDelete(ctx, repository, model.DigestOf([]byte(rand.Text())).String())
	if reply.Status == http.StatusMethodNotAllowed || reply.Status == http.StatusBadRequest {
		return fmt.Errorf("the registry at %s does not delete: it answered %s\n"+
			"on CNCF distribution, set storage.delete.enabled to true (REGISTRY_STORAGE_DELETE_ENABLED=true), leave read-only mode, and restart it", c.Base.Host, reply)
	}
	return c.deleteFailure(reply, err)
}

// Untag implements repos.Adapter, for the products that are known to delete a tag alone.
func (c *Client) Untag(ctx context.Context, manifest model.ManifestRef, tag string) error {
	if err := c.deleteFailure(c.sendDelete(ctx, manifest.Repository, tag)); err != nil {
		return err
	}
	return c.ConfirmGone(ctx, manifest, tag)
}

// Delete implements repos.Adapter.
func (c *Client) Delete(ctx context.Context, manifest model.ManifestRef, tags []string) error {
	reply, err := c.sendDelete(ctx, manifest.Repository, manifest.Digest.String())
	if reply.Code == "GOOGLE_MANIFEST_DANGLING_TAG" {
		// This registry refuses a digest while it has tags.
		for _, tag := range tags {
			if err := c.Untag(ctx, manifest, tag); err != nil {
				return err
			}
		}
		reply, err = c.sendDelete(ctx, manifest.Repository, manifest.Digest.String())
	}
	if err := c.deleteFailure(reply, err); err != nil {
		return err
	}
	return c.ConfirmGone(ctx, manifest, append([]string{manifest.Digest.String()}, tags...)...)
}

// ConfirmGone fails if one of the tags or digests still serves the manifest.
func (c *Client) ConfirmGone(ctx context.Context, manifest model.ManifestRef, references ...string) error {
	for _, reference := range references {
		switch digest, err := c.Resolve(ctx, manifest.Repository, reference); {
		case errors.Is(err, model.ErrNotFound):
		case err != nil:
			return err
		case digest == manifest.Digest:
			return fmt.Errorf("the registry at %s accepted the delete, but still serves it as %s: delete it with the registry's own tools", c.Base.Host, reference)
		}
	}
	return nil
}

// Put implements repos.Adapter.
func (c *Client) Put(ctx context.Context, manifest model.ManifestRef, tag, mediaType string, content []byte) error {
	reply, err := c.Do(ctx, PushScope(manifest.Repository), Request{
		Method: http.MethodPut, Path: ManifestPath(manifest.Repository, cmp.Or(tag, manifest.Digest.String())),
		Header: http.Header{"Content-Type": {mediaType}}, Body: content,
	})
	if err != nil || reply.Status/100 == 2 {
		return err
	}
	return c.Failure(reply)
}
