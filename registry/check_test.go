package registry_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func TestChecksChangeNothing(t *testing.T) {
	w := newWorld(t)
	before, client := w.cluster.State(), w.client(t)
	if err := client.Ping(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, request := range w.server.Requests() {
		if request.String() != "GET /v2/" {
			t.Errorf("Ping sent %s", request)
		}
	}
	if err := client.CheckDelete(t.Context()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(before, w.cluster.State()); diff != "" {
		t.Error(diff)
	}
}

func TestEachFaultHasItsMessage(t *testing.T) {
	for name, c := range map[string]struct {
		arrange   func(*world)
		want      []string
		transient bool
	}{
		"unreachable": {func(w *world) { w.server.Close() }, []string{"cannot reach", "--registry-url"}, true},
		"unknown CA":  {func(w *world) { w.options.Trust.CAs = nil }, []string{"unknown authority", "--certificate-authority"}, false},
		"wrong name": {func(w *world) {
			w.options.Address.Host = "other.example"
			w.options.Dial = func(context.Context) (net.Conn, error) { return net.Dial("tcp", w.server.RegistryHost) }
		}, []string{"another name", "127.0.0.1", "--registry-url"}, false},
		"no token":  {func(w *world) { w.options.Token = fixedToken("") }, []string{"needs a token", "--registry-token-file"}, false},
		"bad token": {func(w *world) { w.options.Token = fixedToken("stale") }, []string{"does not accept the token", "log in again"}, false},
		"token source fails": {func(w *world) {
			w.options.Token = func(context.Context) (string, error) { return "", errors.New("the plugin broke") }
		}, []string{"cannot get a token", "the plugin broke"}, false},
		"missing right": {func(w *world) {
			w.options.Token = fixedToken(w.server.AddUser("dev", func(sandbox.Access) bool { return false }))
		}, []string{"delete images", "system:image-pruner"}, false},
		"a web server":       {func(w *world) { w.answer(http.MethodGet, withStatus(200)) }, []string{"not OpenShift's integrated registry"}, false},
		"no admin route":     {func(w *world) { w.answer(http.MethodDelete, withStatus(404)) }, []string{"not OpenShift's integrated registry"}, false},
		"yes to everything":  {func(w *world) { w.answer(http.MethodDelete, withStatus(200)) }, []string{"not OpenShift's integrated registry"}, false},
		"router with no pod": {func(w *world) { w.answer(http.MethodGet, withStatus(503)) }, []string{"503 Service Unavailable"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c.arrange(w)
			err := w.client(t).CheckDelete(t.Context())
			wantError(t, advice.Add(err), c.want...)
			if err != nil && (mayPass(err) != c.transient || strings.Contains(err.Error(), w.server.Token)) {
				t.Errorf("%v: want transient = %v, and no token", err, c.transient)
			}
		})
	}
}

func TestHasBlob(t *testing.T) {
	w := newWorld(t)
	has := func(blob model.Digest) (bool, error) { return w.client(t).HasBlob(t.Context(), w.stream, blob) }
	if found, err := has(w.layer); !found || err != nil {
		t.Errorf("a stored layer: %v, %v", found, err)
	}
	if found, err := has(model.DigestOf(nil)); found || err != nil {
		t.Errorf("an absent layer: %v, %v", found, err)
	}
	w.options.Token = fixedToken(w.server.AddUser("pruner", func(a sandbox.Access) bool { return a.Subresource != "layers" }))
	if _, err := has(w.layer); !errors.Is(err, model.ErrForbidden) {
		t.Errorf("without the right: %v", err)
	}
	w.answer(http.MethodHead, func(out http.ResponseWriter, raw *http.Request) {
		http.Redirect(out, raw, "/bucket", http.StatusTemporaryRedirect)
	})
	if found, err := has(w.layer); !found || err != nil {
		t.Errorf("a layer in object storage: %v, %v", found, err)
	}
}
