package generic

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

// PullScope names the right that a read needs. The registry asks for more where it wants more.
func PullScope(repository model.StreamName) string {
	return "repository:" + repository.String() + ":" + transport.PullScope
}

// PushScope is for writes and deletes. Quay refuses a scope that names "delete".
func PushScope(repository model.StreamName) string {
	return "repository:" + repository.String() + ":" + transport.PushScope
}

// Do sends a request with the login, or with a token for the scope, which may be empty.
func (c *Client) Do(ctx context.Context, scope string, request Request) (Reply, error) {
	authorized, err := c.authorized(ctx, scope)
	if err != nil {
		return Reply{}, c.explain(ctx, err)
	}
	return c.Send(ctx, authorized, request)
}

// session is the transport of one scope.
type session struct {
	mu        sync.Mutex
	transport http.RoundTripper
}

// authorized returns a transport that gives the login only to the registry's host and to its token service.
func (c *Client) authorized(ctx context.Context, scope string) (_ http.RoundTripper, err error) {
	stored, _ := c.sessions.LoadOrStore(scope, &session{})
	s := stored.(*session)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.transport != nil {
		return s.transport, nil
	}
	token := &transport.Token{}
	if strings.EqualFold(c.Challenge.Scheme, "bearer") {
		if token, err = c.token(ctx, scope); err != nil {
			return nil, err
		}
	}
	s.transport, err = transport.FromToken(c.registry, c.Login, c.Transport, &c.Challenge, token)
	return s.transport, err
}

func (c *Client) token(ctx context.Context, scope string) (*transport.Token, error) {
	ctx, cancel := context.WithTimeout(ctx, connect.RequestTimeout)
	defer cancel()
	login, err := authn.Authorization(ctx, c.Login)
	if err != nil || login.RegistryToken != "" {
		return &transport.Token{}, err // the first refusal makes the transport use it
	}
	token, err := transport.Exchange(ctx, c.registry, c.Login, c.Transport, strings.Fields(scope), &c.Challenge)
	if err == nil && token.AccessToken != "" {
		token.Token = token.AccessToken
	}
	return token, err
}
