// Package api talks to one API server: login, requests, discovery, pages and errors.
package api

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for a kubeconfig's auth-provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// Config has the fields of kube.Config.
type Config struct {
	Kubeconfig, Context, Server, Token, As string
	RequestTimeout                         time.Duration
	Insecure                               bool
}

// Client talks to one API server. It is safe for concurrent use.
type Client struct {
	config Config
	// restConfig is the configuration as it was first read. Requests use that of login.
	restConfig *rest.Config
	login      atomic.Pointer[login]
	renewing   sync.Mutex
	Server     *url.URL
	cluster    model.Cluster
	namespace  string
	Retries    retry.Schedule
	// Silence is how long a server may send nothing; deadline bounds a whole reply.
	Silence, deadline time.Duration
}

var errNoCluster = fault.NoCluster.Errorf("no cluster to connect to: there is no kubeconfig with a current context\n" +
	"log in with `oc login`")

// silenceKlog keeps client-go's own log off the screen.
var silenceKlog = sync.OnceFunc(func() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) })

// Connect prepares a client. It sends no request.
func Connect(config Config) (*Client, error) {
	silenceKlog()
	loader, stamp := config.loader(), config.stamp()
	restConfig, err := config.restConfig(loader)
	if err != nil {
		return nil, err
	}
	c := &Client{
		config:     config,
		restConfig: restConfig,
		Retries:    retry.Default(),
		Silence:    cmp.Or(config.RequestTimeout, defaultSilence),
		deadline:   cmp.Or(config.RequestTimeout, defaultDeadline),
	}
	if c.Server, err = serverURL(restConfig); err != nil {
		return nil, err
	}
	if c.Server.Scheme != "https" {
		c.restConfig = rest.AnonymousClientConfig(restConfig)
	}
	first, err := newLogin(c.restConfig, c.Server, stamp)
	if err != nil {
		return nil, fmt.Errorf("cannot use the login for %s: %w", c.Server, err)
	}
	c.login.Store(first)
	c.cluster = model.Cluster{Server: c.Server.String(), Context: config.Context, User: config.As}
	if raw, err := loader.RawConfig(); err == nil {
		c.cluster.Context = cmp.Or(config.Context, raw.CurrentContext)
	}
	namespace, _, _ := loader.Namespace()
	c.namespace = cmp.Or(namespace, "default")
	return c, nil
}

func serverURL(config *rest.Config) (*url.URL, error) {
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, fmt.Errorf("the server's address is not valid: %w", err)
	}
	server.User, server.Path = nil, strings.TrimSuffix(server.Path, "/")
	return server, nil
}

func (c *Client) Cluster() model.Cluster { return c.cluster }

func (c *Client) Namespace() string { return c.namespace }

func (config Config) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = config.Kubeconfig, nil
	overrides := &clientcmd.ConfigOverrides{CurrentContext: config.Context}
	overrides.AuthInfo.Token = config.Token
	overrides.ClusterInfo.InsecureSkipTLSVerify = config.Insecure
	overrides.ClusterInfo.Server = config.Server
	if config.Server != "" && !strings.Contains(config.Server, "://") {
		overrides.ClusterInfo.Server = "https://" + config.Server
	}
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
}

func (config Config) restConfig(loader clientcmd.ClientConfig) (*rest.Config, error) {
	restConfig, err := loader.ClientConfig()
	switch {
	case clientcmd.IsEmptyConfig(err):
		return nil, errNoCluster
	case errors.Is(err, fs.ErrNotExist) && config.Kubeconfig != "" && !clientcmd.IsConfigurationInvalid(err):
		return nil, fault.NoKubeconfig.Errorf("the kubeconfig %s does not exist", config.Kubeconfig)
	case err != nil:
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	// The login of a pod ignores these overrides, so they are made here.
	if config.As != "" {
		restConfig.Impersonate = rest.ImpersonationConfig{UserName: config.As}
	}
	if config.Insecure {
		restConfig.Insecure, restConfig.CAFile, restConfig.CAData = true, "", nil
	}
	if config.Token != "" {
		restConfig.BearerToken, restConfig.BearerTokenFile = config.Token, ""
	}
	restConfig.UserAgent = "prune-review"
	return restConfig, nil
}

func (c *Client) CA() ([]byte, error) {
	if len(c.restConfig.CAData) > 0 || c.restConfig.CAFile == "" {
		return c.restConfig.CAData, nil
	}
	return os.ReadFile(c.restConfig.CAFile)
}
