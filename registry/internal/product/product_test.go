package product

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/generic"
)

var byValue = cmpopts.EquateComparable(model.Digest{})

func TestAGreetingNamesTheProduct(t *testing.T) {
	for _, c := range []struct{ tokenPath, service, body, want string }{
		{"/service/token", "harbor-registry", "", "Harbor"},
		{"/v2/auth", "quay.example", "true", "Quay"},
		{"/v2/auth", "other.example", "{}", ""},
		{"/v2/token", "container_registry", "", "Gitea"},
		{"/jwt/auth", "container_registry", "", ""},
	} {
		if got := newServer(t, c.tokenPath, c.service, c.body).dial(t, "robot").Capabilities().Kind; got != c.want {
			t.Errorf("%+v is taken for %q", c, got)
		}
	}
}

// The client has no transport, so nothing can be sent.
func TestHostedRegistriesSayWhyTheyCannotDelete(t *testing.T) {
	for host, kind := range map[string]string{"ghcr.io": "GHCR", "index.docker.io": "Docker Hub", "registry-1.docker.io": "Docker Hub"} {
		adapter, err := Adapter(t.Context(), &generic.Client{Base: url.URL{Host: host}, Login: authn.Anonymous})
		check(t, err)
		if why := adapter.Capabilities().CannotDelete; !strings.HasPrefix(why, kind+" does not delete") {
			t.Fatalf("%s says %q", host, why)
		}
		_, err = adapter.Repositories(t.Context(), "team")
		wantError(t, err, "no catalog")
	}
}

func TestALoginFollowsNoRedirectOfAProductsAPI(t *testing.T) {
	var asked atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1); r.Header.Get("Authorization") != "" {
			t.Errorf("another server got the login, for %s", r.URL)
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer elsewhere.Close()
	for _, s := range []*server{newHarbor(t), newQuay(t, nil)} {
		s.push("a", "pr-1")
		s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			own := strings.HasPrefix(r.URL.Path, "/api/")
			if own {
				http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
			}
			return own
		}
		_, err := s.dial(t, oauth).List(t.Context(), app)
		wantError(t, err, "401")
	}
	if asked.Load() != 2 {
		t.Errorf("%d redirects were followed, want 2", asked.Load())
	}
}
