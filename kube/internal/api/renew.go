package api

import (
	"fmt"
	"net/url"
	"os"
	"reflect"
	"strings"

	"k8s.io/client-go/rest"
)

// renewLogin replaces a refused login with the one that the kubeconfig has now,
// and returns the login to use. That is the refused one if there is no other.
func (c *Client) renewLogin(refused *login) *login {
	c.renewing.Lock()
	defer c.renewing.Unlock()
	if current := c.login.Load(); current != refused || c.config.Token != "" || c.Server.Scheme != "https" {
		return current
	}
	stamp := c.config.stamp()
	if stamp == refused.stamp {
		return refused
	}
	// `oc login` updates the context's user, or makes another context the current one.
	for _, context := range []string{c.cluster.Context, c.config.Context} {
		config, ok := c.credentialsOf(context)
		if !ok || sameCredentials(config, refused.config) {
			continue
		}
		if config.AuthProvider != nil {
			// client-go keeps the first OIDC token that it was given for a host. No request goes to Host.
			config.Host += "#" + url.PathEscape(stamp)
		}
		if renewed, err := newLogin(config, c.Server, stamp); err == nil {
			c.login.Store(renewed)
			return renewed
		}
	}
	return refused
}

// credentialsOf returns the client's configuration with a context's credentials,
// if that context is for the client's server. Trust and impersonation stay as they were.
func (c *Client) credentialsOf(context string) (*rest.Config, bool) {
	// Without --server, which would make every context seem to be for this one.
	from, err := Config{Kubeconfig: c.config.Kubeconfig, Context: context}.loader().ClientConfig()
	if err != nil {
		return nil, false
	}
	if server, err := serverURL(from); err != nil || server.String() != c.Server.String() {
		return nil, false
	}
	to := rest.CopyConfig(c.restConfig)
	to.BearerToken, to.BearerTokenFile, to.Username, to.Password = from.BearerToken, from.BearerTokenFile, from.Username, from.Password
	to.CertFile, to.CertData, to.KeyFile, to.KeyData = from.CertFile, from.CertData, from.KeyFile, from.KeyData
	to.ExecProvider, to.AuthProvider, to.AuthConfigPersister = from.ExecProvider, from.AuthProvider, from.AuthConfigPersister
	return to, true
}

func sameCredentials(a, b *rest.Config) bool {
	return a.BearerToken == b.BearerToken && a.Password == b.Password && a.CertFile == b.CertFile &&
		string(a.CertData) == string(b.CertData) && reflect.DeepEqual(a.ExecProvider, b.ExecProvider) && reflect.DeepEqual(a.AuthProvider, b.AuthProvider)
}

// stamp changes whenever a file of the kubeconfig is written.
func (config Config) stamp() string {
	var stamp strings.Builder
	for _, path := range config.loader().ConfigAccess().GetLoadingPrecedence() {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() { // a pipe can be read only once
			fmt.Fprintln(&stamp, info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamp.String()
}
