package registry_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/registry"
)

// bystander is a server that must hear nothing.
func bystander(t *testing.T) string {
	server := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another host got %s %s", r.Method, r.URL)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		for _, status := range []int{301, 302, 303, 307, 308} {
			w := newWorld(t)
			w.options.Trust = registry.Trust{Insecure: true}
			w.answer(method, http.RedirectHandler(bystander(t), status).ServeHTTP)
			wantError(t, w.client(t).DeleteBlob(t.Context(), w.layer), "redirected "+method)
		}
	}
}

func TestRealmIsNeverAsked(t *testing.T) {
	w := newWorld(t)
	w.options.Trust = registry.Trust{Insecure: true}
	realm := bystander(t)
	w.answer(http.MethodGet, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("X-Registry-Supports-Signatures", "1")
		out.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer realm=%q", realm))
		out.WriteHeader(http.StatusUnauthorized)
	})
	wantError(t, w.client(t).Ping(t.Context()), "does not accept the token")
}

func TestAnotherRegistryGetsNoToken(t *testing.T) {
	w := newWorld(t)
	w.answer(http.MethodGet, withStatus(http.StatusUnauthorized))
	wantError(t, w.client(t).CheckDelete(t.Context()), "not OpenShift's integrated registry")
	for _, request := range w.server.Requests() {
		if request.Header.Get("Authorization") != "" {
			t.Errorf("%s carried the token", request)
		}
	}
}

func TestEchoedTokenStaysOutOfErrors(t *testing.T) {
	w := newWorld(t)
	w.answer(http.MethodDelete, func(out http.ResponseWriter, raw *http.Request) {
		out.WriteHeader(http.StatusInternalServerError)
		fmt.Fprintf(out, `{"errors":[{"code":%[1]q,"message":%[1]q}]}`, raw.Header.Get("Authorization"))
	})
	if err := w.client(t).DeleteBlob(t.Context(), w.layer); err == nil || strings.Contains(err.Error(), w.server.Token) {
		t.Errorf("got %v", err)
	}
}

func TestAnErrorCodeOver32LettersStaysOutOfErrors(t *testing.T) {
	for letters, shown := range map[int]bool{32: true, 33: false} {
		w, code := newWorld(t), strings.Repeat("A", letters)
		w.answer(http.MethodDelete, func(out http.ResponseWriter, _ *http.Request) {
			out.WriteHeader(http.StatusConflict)
			fmt.Fprintf(out, `{"errors":[{"code":%q}]}`, code)
		})
		if err := w.client(t).DeleteBlob(t.Context(), w.layer); err == nil || strings.Contains(err.Error(), code) != shown {
			t.Errorf("%d letters: got %v", letters, err)
		}
	}
}

func TestPlainHTTPOnlyWhenAsked(t *testing.T) {
	for name, c := range map[string]struct {
		scheme            string
		insecure, allowed bool
	}{
		"by default":           {},
		"with http://":         {scheme: "http", allowed: true},
		"insecure":             {insecure: true, allowed: true},
		"insecure, with https": {scheme: "https", insecure: true},
	} {
		t.Run(name, func(t *testing.T) {
			var reached atomic.Bool
			server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
				reached.Store(true)
				out.Header().Set("X-Registry-Supports-Signatures", "1")
			}))
			defer server.Close()
			err := registry.New(registry.Options{
				Address: registry.Address{Scheme: c.scheme, Host: server.Listener.Addr().String()},
				Trust:   registry.Trust{Insecure: c.insecure},
				Token:   fixedToken("token"),
			}).Ping(t.Context())
			if (err == nil) != c.allowed || reached.Load() != c.allowed {
				t.Errorf("got %v, and reached = %v", err, reached.Load())
			}
			if !c.allowed {
				wantError(t, err, "does not speak HTTPS")
			}
		})
	}
}

func TestExpiredTokenIsFetchedAgain(t *testing.T) {
	w := newWorld(t)
	var expired atomic.Bool
	first := w.server.AddUser("first", func(sandbox.Access) bool { return !expired.Load() })
	fetches := 0
	w.options.Token = func(context.Context) (string, error) {
		if fetches++; fetches == 1 {
			return first, nil
		}
		return w.server.Token, nil
	}
	client := w.client(t)
	if err := client.CheckDelete(t.Context()); err != nil {
		t.Fatal(err)
	}
	expired.Store(true)
	for range 3 {
		if err := client.DeleteBlob(t.Context(), w.layer); err != nil {
			t.Fatal(err)
		}
	}
	if fetches != 2 {
		t.Errorf("the token was fetched %d times; want 2", fetches)
	}
}
