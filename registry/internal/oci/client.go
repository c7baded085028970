// Package oci sets go-containerregistry up for any registry: retries, no plain
// HTTP unless it is allowed, and Docker's and Podman's logins. It never
// sees a cluster's token.
package oci

import (
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

// Client is safe for concurrent use.
type Client struct {
	// RemoteOptions give any call of package remote the client's transport, trust and logins.
	RemoteOptions []remote.Option
	Transport     *Transport
}

// New returns a client that trusts the system and the PEM bundles. It sends nothing.
func New(authorities [][]byte, insecure bool) *Client {
	transport := &Transport{Inner: connect.NewTransport(authorities, insecure), insecure: insecure, Retries: retry.Default()}
	return &Client{Transport: transport, RemoteOptions: []remote.Option{
		remote.WithTransport(transport),
		remote.WithAuthFromKeychain(Keychain),
		remote.WithUserAgent("prune-review"),
		remote.WithRetryBackoff(remote.Backoff{Steps: 1}), // our transport retries
	}}
}

// Close drops the idle connections.
func (c *Client) Close() { c.Transport.Inner.CloseIdleConnections() }

// Parse reads a reference, which may lead to plain HTTP only if the client is insecure.
func (c *Client) Parse(image string) (name.Reference, error) {
	if c.Transport.insecure {
		return name.ParseReference(image, name.Insecure)
	}
	return name.ParseReference(image)
}
