package registry

import (
	"context"
	"net/http"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
)

// impossibleDigest is well formed, and the hash of no known content.
const impossibleDigest = "sha256:0000000000000000000000000000000000000000000000000000000000000000"

// Ping checks that the registry can be reached and trusted, and that it knows
// the token. It only asks for /v2/, so it proves nothing about rights.
func (c *Client) Ping(ctx context.Context) error {
	answer, err := c.send(ctx, http.MethodGet, "/v2/")
	switch {
	case err != nil || answer.Status == http.StatusOK:
		return err
	case answer.Refused():
		return fault.TokenRefused.Errorf("the registry at %s does not accept the token: it has expired, or belongs to another cluster\n"+
			"log in again", answer.Host)
	}
	return answer.Failure()
}

// CheckDelete proves that blobs can be deleted, by deleting one that cannot
// exist. Only the integrated registry says yes, and only to a user with the right.
func (c *Client) CheckDelete(ctx context.Context) error {
	if err := c.Ping(ctx); err != nil {
		return err
	}
	answer, err := c.send(ctx, http.MethodDelete, blobsPath+impossibleDigest)
	switch {
	case err != nil || answer.Status == http.StatusNoContent:
		return err
	case answer.Refused() || answer.Redirects() || answer.Transient():
		return deleteFailure(answer)
	}
	return notIntegrated(answer)
}

// HasBlob reports whether the stream's repository serves a layer or a config.
// A repository serves what it has a link to and what its stream lists, so a
// blob that is stored only for other repositories counts as absent.
func (c *Client) HasBlob(ctx context.Context, stream model.StreamName, blob model.Digest) (bool, error) {
	answer, err := c.send(ctx, http.MethodHead, linkPath(stream, "blobs", blob))
	switch {
	case err != nil || answer.Status == http.StatusNotFound:
		return false, err
	case answer.Status == http.StatusOK || answer.Status == http.StatusTemporaryRedirect: // to object storage
		return true, nil
	case answer.Refused():
		return false, fault.LayersForbidden.Errorf("%w", lacksRight(answer, "reading the layers of "+stream.String(), "get imagestreams/layers", "a role that has it"))
	}
	return false, answer.Failure()
}
