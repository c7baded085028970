package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/prune-review/prune-review/registry/internal/connect"
)

// Options say how to reach the integrated registry.
type Options struct {
	Address Address
	Trust   Trust
	// Token returns a current API token, or "" if the user has none. It is
	// called again whenever the registry refuses one, from many goroutines.
	Token func(context.Context) (string, error)
	// Dial, if set, makes every connection. The certificate must still be
	// valid for Address.
	Dial func(context.Context) (net.Conn, error)
}

// Client speaks to the integrated registry. It is safe for concurrent use.
// Each call makes one attempt, and returns a *model.TransientError if another
// one may succeed.
type Client struct {
	options   Options
	transport *http.Transport
	session   atomic.Pointer[endpoint] // nil until the registry has been recognised
}

// New returns a client. It sends nothing.
func New(options Options) *Client {
	c := &Client{options: options, transport: connect.NewTransport(options.Trust.CAs, options.Trust.Insecure)}
	if options.Dial != nil {
		c.transport.Proxy = nil
		c.transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return options.Dial(ctx) }
	}
	return c
}

// Host returns the registry's host[:port].
func (c *Client) Host() string { return c.options.Address.Host }

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// send makes a request with the user's token.
func (c *Client) send(ctx context.Context, method, path string) (connect.Reply, error) {
	session := c.session.Load()
	if session == nil {
		var err error
		if session, err = c.login(ctx); err != nil {
			return connect.Reply{}, err
		}
		c.session.Store(session)
	}
	return session.send(ctx, method, path)
}

// login adds the token to a registry that has been recognised without one.
// The integrated registry takes an API token as its own, so the realm that a
// challenge names is never asked, and cannot draw the token to another host.
func (c *Client) login(ctx context.Context) (*endpoint, error) {
	session, err := c.recognise(ctx)
	if err != nil {
		return nil, err
	}
	source := tokenSource(c.options.Token)
	first, err := source.AuthorizationContext(ctx)
	if err != nil {
		return nil, err
	}
	host, err := name.NewRegistry(session.Host, name.StrictValidation)
	if err != nil {
		return nil, err
	}
	challenge := &transport.Challenge{
		Scheme:     "bearer",
		Parameters: map[string]string{"realm": session.url("/openshift/token")},
		Insecure:   session.Scheme == "http",
	}
	session.transport, err = transport.FromToken(host, source, session.transport, challenge, &transport.Token{Token: first.RegistryToken})
	return session, err
}

// recognise finds the registry's scheme, and looks for the header that the
// integrated registry sets even on a 401.
func (c *Client) recognise(ctx context.Context) (*endpoint, error) {
	address := c.options.Address
	anonymous := &endpoint{Address: address, transport: c.transport}
	anonymous.Scheme = cmp.Or(address.Scheme, "https")
	answer, err := anonymous.send(ctx, http.MethodGet, "/v2/")
	if errors.Is(err, http.ErrSchemeMismatch) && c.options.Trust.Insecure && address.Scheme == "" {
		anonymous.Scheme = "http"
		answer, err = anonymous.send(ctx, http.MethodGet, "/v2/")
	}
	switch {
	case err != nil:
		return nil, err
	case answer.Transient() || answer.Redirects():
		return nil, answer.Failure()
	case answer.Header.Get("X-Registry-Supports-Signatures") == "":
		return nil, notIntegrated(answer)
	}
	return anonymous, nil
}

// tokenSource is an authn.ContextAuthenticator.
type tokenSource func(context.Context) (string, error)

func (s tokenSource) Authorization() (*authn.AuthConfig, error) {
	return s.AuthorizationContext(context.Background())
}

func (s tokenSource) AuthorizationContext(ctx context.Context) (*authn.AuthConfig, error) {
	if s == nil {
		return nil, ErrNoToken
	}
	token, err := s(ctx)
	switch {
	case err != nil:
		return nil, tokenError{fmt.Errorf("cannot get a token for the registry: %w", err)}
	case token == "":
		return nil, ErrNoToken
	}
	return &authn.AuthConfig{RegistryToken: token}, nil
}
