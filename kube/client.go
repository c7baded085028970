package kube

import (
	"context"
	"time"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// Config holds kubectl's connection flags. The zero value is the current
// context of the usual kubeconfig or, in a pod, the pod's service account.
type Config struct {
	Kubeconfig, Context, Server, Token, As string
	// RequestTimeout bounds each request. Zero gives up on a server that stays
	// silent for 25 seconds.
	RequestTimeout time.Duration
	// Insecure skips the check of the API server's certificate.
	Insecure bool
}

// Client talks to one API server. It is safe for concurrent use.
type Client struct{ api *api.Client }

// Connect prepares a client. It sends no request.
func Connect(config Config) (*Client, error) {
	client, err := api.Connect(api.Config(config))
	if err != nil {
		return nil, err
	}
	return &Client{api: client}, nil
}

// Cluster says which cluster the client talks to.
func (c *Client) Cluster() model.Cluster { return c.api.Cluster() }

// Namespace returns the namespace of the context, or of the pod.
func (c *Client) Namespace() string { return c.api.Namespace() }

// CA returns the authorities that the kubeconfig trusts for the API server, as PEM.
func (c *Client) CA() ([]byte, error) { return c.api.CA() }

// Login runs the kubeconfig's login plugin, if it has one, for as long as that
// takes: it may prompt, or wait for a browser. Call it before a screen takes
// over the terminal. It sends no request to the API server.
func (c *Client) Login(ctx context.Context) error { return c.api.Login(ctx) }

// Token returns the bearer token that is good now, or "" for a login that has
// none. It is the user's own, whatever Config.As says.
func (c *Client) Token(ctx context.Context) (string, error) { return c.api.Token(ctx) }

// Call makes one attempt at a request for an API path, and returns the reply.
// Both bodies are JSON, and that of a PATCH is a merge patch.
// A failure that is worth a retry is a *model.TransientError.
func (c *Client) Call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	return c.api.Call(ctx, method, path, body)
}
