// Package generic is the adapter for a registry of which nothing is known but
// the OCI distribution API. The adapters of particular products embed it.
package generic

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

// Options say how to reach a registry.
type Options struct {
	Host string
	// Prefix chooses among Podman's logins for one host.
	Prefix      string
	Authorities [][]byte
	Insecure    bool
	Keychain    authn.Keychain
	Retry       retry.Schedule
}

// Client implements repos.Adapter.
type Client struct {
	// Base is the scheme and the host.
	Base url.URL
	// Greeting is the answer to GET /v2/, by which a product is recognised.
	Greeting  Reply
	Challenge transport.Challenge
	// Login is for this registry and its token service alone.
	Login authn.Authenticator
	// Transport adds no login.
	Transport http.RoundTripper

	registry name.Registry
	retry    retry.Schedule
	// behind is how far the registry's clock is behind ours.
	behind      time.Duration
	sessions    sync.Map // scope to *session
	noReferrers atomic.Bool
}

// Dial greets the registry, and finds the login for it.
func Dial(ctx context.Context, options Options) (*Client, error) {
	var flavour []name.Option
	if options.Insecure {
		flavour = append(flavour, name.Insecure)
	}
	registry, err := name.NewRegistry(options.Host, flavour...)
	if err != nil {
		return nil, err
	}
	c := &Client{
		Base: url.URL{Scheme: "https", Host: registry.RegistryStr()}, registry: registry, retry: options.Retry,
		Transport: wire{connect.NewTransport(options.Authorities, options.Insecure), options.Insecure},
	}
	if err := options.Retry.Do(ctx, func() error { return c.greet(ctx, options.Insecure) }); err != nil {
		return nil, err
	}
	var resource authn.Resource = registry
	if options.Prefix != "" {
		resource = registry.Repo(options.Prefix)
	}
	if c.Login, err = authn.Resolve(ctx, options.Keychain, resource); err != nil {
		return nil, fmt.Errorf("cannot read your login for %s: %w", options.Host, err)
	}
	return c, nil
}

func (c *Client) greet(ctx context.Context, insecure bool) (err error) {
	c.Greeting, err = c.Send(ctx, c.Transport, Request{Method: http.MethodGet, Path: "/v2/"})
	if insecure && errors.Is(err, fault.PlainHTTP) {
		c.Base.Scheme = "http"
		c.Greeting, err = c.Send(ctx, c.Transport, Request{Method: http.MethodGet, Path: "/v2/"})
	}
	switch status := c.Greeting.Status; {
	case err != nil:
		return err
	case c.Greeting.Transient():
		return c.Failure(c.Greeting)
	case status != http.StatusOK && status != http.StatusUnauthorized:
		return fmt.Errorf("%s is no OCI registry: it answered GET /v2/ with %s\ncheck the host and the port", c.Base.Host, c.Greeting)
	}
	if date, err := http.ParseTime(c.Greeting.Header.Get("Date")); err == nil && time.Since(date) > clockSlack {
		c.behind = time.Since(date)
	}
	return c.readChallenge(ctx)
}

// clockSlack allows for a Date header, which has whole seconds and takes time to arrive.
const clockSlack = 2 * time.Second

// readChallenge lets go-containerregistry parse the greeting, with no second request.
func (c *Client) readChallenge(ctx context.Context) error {
	challenge, err := transport.Ping(ctx, c.registry, replay{c.Greeting})
	if err != nil {
		return fmt.Errorf("%s is no OCI registry: its answer to GET /v2/ is not understood", c.Base.Host)
	}
	c.Challenge = *challenge
	c.Challenge.Insecure = c.Base.Scheme == "http"
	return nil
}

// replay answers every request with one reply's status and headers.
type replay struct{ reply Reply }

func (r replay) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: r.reply.Status, Header: r.reply.Header, Body: http.NoBody, Request: request}, nil
}

// Now implements repos.Adapter.
func (c *Client) Now() time.Time { return time.Now().Add(-c.behind) }

// Capabilities implements repos.Adapter with the most careful value of each.
func (c *Client) Capabilities() model.Capabilities {
	return model.Capabilities{
		Undo: "until the registry collects its garbage, which some do at once",
		Reclaim: "when the registry collects its garbage. On CNCF distribution, stop all pushes, " +
			"run `registry garbage-collect CONFIG` without --delete-untagged, and restart it",
	}
}
