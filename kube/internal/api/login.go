package api

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

// login is one set of credentials for the client's server.
type login struct {
	config *rest.Config
	http   *http.Client
	// signer adds the credentials to a request, and sends nothing.
	signer http.RoundTripper
	// stamp is that of the kubeconfig which it was read from.
	stamp string
}

func newLogin(config *rest.Config, server *url.URL, stamp string) (*login, error) {
	credentials, err := config.TransportConfig()
	if err != nil {
		return nil, err
	}
	base, err := newTransport(config, credentials, server)
	if err != nil {
		return nil, err
	}
	authenticated, err := transport.HTTPWrappersForConfig(credentials, base)
	if err != nil {
		return nil, err
	}
	signer, err := transport.HTTPWrappersForConfig(credentials, unsent{})
	if err != nil {
		return nil, err
	}
	return &login{config: config, signer: signer, stamp: stamp, http: &http.Client{
		Transport: authenticated,
		// The login would follow a redirect to any host, and a DELETE would become a GET.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// unsent answers every request itself.
type unsent struct{}

func (unsent) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Request: r, Body: http.NoBody}, nil
}

func (c *Client) Login(ctx context.Context) error {
	_, err := c.login.Load().pluginHeader(ctx)
	return err
}

func (l *login) hasPlugin() bool { return l.config.ExecProvider != nil || l.config.AuthProvider != nil }

// pluginHeader returns the Authorization that a plugin gives, or "" with no plugin.
// client-go runs the plugin only when its last token has expired or was refused.
func (l *login) pluginHeader(ctx context.Context) (string, error) {
	if !l.hasPlugin() {
		return "", nil
	}
	var header string
	done := make(chan error, 1)
	go func() { // client-go cannot interrupt a plugin
		response, err := l.signer.RoundTrip(&http.Request{URL: new(url.URL), Header: http.Header{}})
		if err != nil {
			done <- pluginError(err)
			return
		}
		header = response.Request.Header.Get("Authorization")
		done <- response.Body.Close()
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-done:
		return header, err
	}
}

func pluginError(err error) error {
	return fmt.Errorf("%w: the kubeconfig's login plugin failed: %w", ErrBadLogin, err)
}

// withLogin makes a request once the credentials are at hand, so that its deadline
// does not count a plugin's time. If they are refused and newer ones are to be had,
// it makes the request again. That is safe for a write too: a 401 changes nothing.
func withLogin[T any](ctx context.Context, c *Client, request func(*login) (T, error)) (result T, err error) {
	used := c.login.Load()
	usedHeader, err := used.pluginHeader(ctx)
	if err != nil {
		// An OIDC token that has run out fails here, and never reaches the server.
		if c.renewLogin(used) == used {
			return result, err
		}
		return withLogin(ctx, c, request)
	}
	if result, err = request(used); !HasStatus(err, http.StatusUnauthorized) {
		return result, err
	}
	current := c.renewLogin(used)
	header, pluginErr := current.pluginHeader(ctx)
	switch {
	case pluginErr != nil:
		return result, pluginErr
	case current == used && header == usedHeader:
		return result, err
	}
	return request(current)
}

// Credentials returns a copy of the configuration that requests use now.
func (c *Client) Credentials() *rest.Config { return rest.CopyConfig(c.login.Load().config) }
