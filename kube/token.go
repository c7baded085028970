package kube

import (
	"context"
	"errors"
	"os"
	"strings"
)

// Token returns the bearer token that is good now, or "" for a login that has
// none. It is the user's own, whatever Config.As says.
func (c *Client) Token(ctx context.Context) (string, error) {
	switch {
	case c.rest.BearerTokenFile != "":
		content, err := os.ReadFile(c.rest.BearerTokenFile)
		return strings.TrimSpace(string(content)), err
	case c.rest.BearerToken != "" || c.rest.ExecProvider == nil:
		return c.rest.BearerToken, nil
	}
	// client-go shows a plugin's token only on a request, and runs the plugin
	// again only when that token has expired or was refused.
	token, err := c.acceptedToken(ctx)
	if errors.Is(err, errBadLogin) {
		token, err = c.acceptedToken(ctx)
	}
	return token, err
}

func (c *Client) acceptedToken(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.silence, timeoutError(c.silence))
	defer cancel()
	response, err := c.open(ctx, apiRequest{path: "/api"})
	if err != nil {
		return "", err
	}
	return strings.TrimPrefix(response.Request.Header.Get("Authorization"), "Bearer "), response.Body.Close()
}
