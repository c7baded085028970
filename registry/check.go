package registry

import (
	"context"
	"fmt"
	"net/http"

	"github.com/prune-review/prune-review/model"
)

// impossibleDigest is well formed, and the hash of no known content.
const impossibleDigest = "sha256:0000000000000000000000000000000000000000000000000000000000000000"

// Ping checks that the registry can be reached and trusted, and that it knows
// the token. It only asks for /v2/, so it proves nothing about rights.
func (c *Client) Ping(ctx context.Context) error {
	answer, err := c.send(ctx, http.MethodGet, "/v2/")
	switch {
	case err != nil || answer.status == http.StatusOK:
		return err
	case answer.refused():
		return fmt.Errorf("the registry at %s does not accept the token: it has expired, or belongs to another cluster\n"+
			"log in again, and check --registry-url and --registry-token-file", answer.host)
	}
	return answer.failure()
}

// CheckDelete proves that blobs can be deleted, by deleting one that cannot
// exist. Only the integrated registry says yes, and only to a user with the right.
func (c *Client) CheckDelete(ctx context.Context) error {
	if err := c.Ping(ctx); err != nil {
		return err
	}
	answer, err := c.send(ctx, http.MethodDelete, blobsPath+impossibleDigest)
	switch {
	case err != nil || answer.status == http.StatusNoContent:
		return err
	case answer.refused() || answer.redirects() || answer.mayPass():
		return answer.deleteFailure()
	}
	return answer.notIntegrated()
}

// HasBlob reports whether the stream's repository serves a layer or a config.
// A repository serves what it has a link to and what its stream lists, so a
// blob that is stored only for other repositories counts as absent.
func (c *Client) HasBlob(ctx context.Context, stream model.StreamName, blob model.Digest) (bool, error) {
	answer, err := c.send(ctx, http.MethodHead, linkPath(stream, "blobs", blob))
	switch {
	case err != nil || answer.status == http.StatusNotFound:
		return false, err
	case answer.status == http.StatusOK || answer.status == http.StatusTemporaryRedirect: // to object storage
		return true, nil
	case answer.refused():
		return false, answer.lacksRight("reading the layers of "+stream.String(), "get imagestreams/layers", "`prune-review rbac --restore`")
	}
	return false, answer.failure()
}
