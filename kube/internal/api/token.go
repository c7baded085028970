package api

import (
	"context"
	"os"
	"strings"
)

func (c *Client) Token(ctx context.Context) (string, error) {
	l := c.login.Load()
	switch {
	case l.config.BearerTokenFile != "":
		content, err := os.ReadFile(l.config.BearerTokenFile)
		return strings.TrimSpace(string(content)), err
	case !l.hasPlugin() && l.stamp == c.config.stamp():
		return l.config.BearerToken, nil
	}
	// There may be a newer token, and only the API server's refusal brings that into use.
	return withLogin(ctx, c, func(l *login) (string, error) { return c.acceptedToken(ctx, l) })
}

func (c *Client) acceptedToken(ctx context.Context, l *login) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Silence, TimeoutError(c.Silence))
	defer cancel()
	response, err := c.openAs(ctx, l, Request{Path: "/api"})
	if err != nil {
		return "", err
	}
	token, isBearer := strings.CutPrefix(response.Request.Header.Get("Authorization"), "Bearer ")
	if !isBearer {
		token = ""
	}
	return token, response.Body.Close()
}
