package kube

import "context"

// Call makes one attempt at a request for an API path, and returns the reply.
// Both bodies are JSON. A failure that is worth a retry is a *model.TransientError.
func (c *Client) Call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	reply, err := c.send(ctx, apiRequest{method: method, path: path, body: body})
	return reply.body, err
}
