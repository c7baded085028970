package kube

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

// impatient returns a client whose retries take milliseconds.
func impatient(t testing.TB, config Config) *Client {
	t.Helper()
	client, err := Connect(config)
	if err != nil {
		t.Fatal(err)
	}
	client.api.Retries.Wait = time.Millisecond
	return client
}

func serveCluster(t testing.TB, c *sandbox.Cluster, options sandbox.Options) (*Client, *sandbox.Server) {
	t.Helper()
	s := sandbox.Serve(t, c, options)
	return impatient(t, Config{Kubeconfig: s.Kubeconfig}), s
}

func wantErrorSaying(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("error = %v, want one that says %q", err, word)
		}
	}
}

func savedFile(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// withoutKubeconfig hides the login of whoever runs the tests.
func withoutKubeconfig(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("KUBERNETES_MASTER", "")
}

const twoContexts = `
current-context: one
clusters: [{name: one, cluster: {server: "https://alice:secret@127.0.0.1:1/"}}, {name: two, cluster: {server: "https://127.0.0.1:2/proxy"}}]
users: [{name: me, user: {token: secret}}]
contexts: [{name: one, context: {cluster: one, user: me}}, {name: two, context: {cluster: two, user: me, namespace: shop}}]`

func TestConnectFollowsTheFlags(t *testing.T) {
	path := savedFile(t, t.TempDir(), "config", twoContexts)
	for name, c := range map[string]struct {
		config    Config
		want      model.Cluster
		namespace string
	}{
		"current context": {Config{}, model.Cluster{Server: "https://127.0.0.1:1", Context: "one"}, "default"},
		"other context":   {Config{Context: "two", As: "bob"}, model.Cluster{Server: "https://127.0.0.1:2/proxy", Context: "two", User: "bob"}, "shop"},
		"no scheme":       {Config{Server: "127.0.0.1:3"}, model.Cluster{Server: "https://127.0.0.1:3", Context: "one"}, "default"},
	} {
		c.config.Kubeconfig = path
		if client := impatient(t, c.config); client.api.Cluster() != c.want || client.api.Namespace() != c.namespace {
			t.Errorf("%s: %+v in %s", name, client.api.Cluster(), client.api.Namespace())
		}
	}
}

func TestConnectExplainsABadKubeconfig(t *testing.T) {
	withoutKubeconfig(t)
	folder := t.TempDir()
	for want, config := range map[string]Config{
		"oc login":               {},
		"missing does not exist": {Kubeconfig: filepath.Join(folder, "missing")},
		"three":                  {Kubeconfig: savedFile(t, folder, "config", twoContexts), Context: "three"},
		"garbled":                {Kubeconfig: savedFile(t, folder, "garbled", "clusters: [")},
	} {
		_, err := Connect(config)
		wantErrorSaying(t, err, want)
	}
}

func TestNoLoginIsSentOverPlainHTTP(t *testing.T) {
	withoutKubeconfig(t)
	var sent atomic.Bool
	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent.Store(sent.Load() || r.Header.Get("Authorization") != "")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer plain.Close()
	_, err := impatient(t, Config{Server: plain.URL, Token: "secret"}).Load(t.Context(), Scan{})
	wantErrorSaying(t, err, "plain HTTP")
	if sent.Load() {
		t.Error("the token was sent")
	}
}

func TestACertificateIsCheckedUnlessTheUserSaysNot(t *testing.T) {
	withoutKubeconfig(t)
	s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
	_, err := impatient(t, Config{Server: s.URL, Token: s.Token}).Load(t.Context(), Scan{})
	wantErrorSaying(t, err, "cannot trust")
	if !errors.Is(err, fault.UntrustedServer) {
		t.Errorf("error = %v, which would get no advice", err)
	}
	for _, config := range []Config{{Server: s.URL, Token: s.Token, Insecure: true}, {Kubeconfig: s.Kubeconfig, Insecure: true}} {
		if _, err := impatient(t, config).Load(t.Context(), Scan{}); err != nil {
			t.Error(err)
		}
	}
}
