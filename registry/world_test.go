package registry_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

// world is a sandbox with one image, and the options of a client for its admin.
type world struct {
	cluster         *sandbox.Cluster
	server          *sandbox.Server
	options         registry.Options
	stream          model.StreamName
	manifest, layer model.Digest
}

func newWorld(t *testing.T) *world {
	w := &world{cluster: sandbox.New(time.Now()), stream: model.StreamName{Namespace: "shop", Name: "api"}}
	layer := sandbox.Layer{Name: "app"}
	manifest := w.cluster.Push("shop/api:latest", sandbox.Image{Layers: []sandbox.Layer{layer}})
	if err := errors.Join(w.manifest.UnmarshalText([]byte(manifest)), w.layer.UnmarshalText([]byte(layer.Digest()))); err != nil {
		t.Fatal(err)
	}
	w.server = sandbox.Serve(t, w.cluster, sandbox.Options{})
	w.options = registry.Options{
		Address: registry.Address{Host: w.server.RegistryHost},
		Trust:   registry.Trust{CAs: [][]byte{w.server.CA}},
		Token:   fixedToken(w.server.Token),
	}
	return w
}

func (w *world) client(t *testing.T) *registry.Client {
	client := registry.New(w.options)
	t.Cleanup(client.Close)
	return client
}

// answer replaces the reply to every request with that method.
func (w *world) answer(method string, handler http.HandlerFunc) {
	w.server.Intercept(func(out http.ResponseWriter, raw *http.Request, _ sandbox.Request) bool {
		if raw.Method == method {
			handler(out, raw)
		}
		return raw.Method == method
	})
}

func withStatus(status int) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(status) }
}

func fixedToken(token string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return token, nil }
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v; want one that says %q", err, word)
		}
	}
}

func mayPass(err error) bool {
	_, transient := errors.AsType[*model.TransientError](err)
	return transient
}
