package kube

import (
	"context"
	"net/http"
)

// Call makes one attempt at a request for an API path, and returns the reply.
// Both bodies are JSON, and that of a PATCH is a merge patch.
// A failure that is worth a retry is a *model.TransientError.
func (c *Client) Call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request := apiRequest{method: method, path: path, body: body}
	if method == http.MethodPatch {
		request.contentType = "application/merge-patch+json"
	}
	reply, err := c.send(ctx, request)
	return reply.body, err
}
