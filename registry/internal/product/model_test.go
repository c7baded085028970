package product

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/repostest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/generic"
)

const secret = "the-secret"

var (
	app    = model.RepositoryName("team/sub/app")
	pushed = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
)

// server is the part of a model that products share: a greeting, a token service and the OCI API.
type server struct {
	*repostest.Registry
	*http.ServeMux
	host string
	// intercept, if set, may answer a request in the model's place.
	intercept func(http.ResponseWriter, *http.Request) bool
}

func newServer(t *testing.T, tokenPath, service, greeting string) *server {
	s := &server{Registry: repostest.New(), ServeMux: http.NewServeMux()}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.intercept == nil || !s.intercept(w, r) {
			s.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(listener.Close)
	s.host = listener.Listener.Addr().String()
	s.HandleFunc(tokenPath, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != secret {
			w.WriteHeader(http.StatusUnauthorized)
		}
		reply(w, map[string]string{"token": "issued"})
	})
	s.HandleFunc("/v2/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer issued" {
			s.Registry.Handler().ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="%s%s",service=%q`, listener.URL, tokenPath, service))
		http.Error(w, greeting, http.StatusUnauthorized)
	})
	return s
}

type login authn.AuthConfig

func (l login) Resolve(authn.Resource) (authn.Authenticator, error) {
	return authn.FromConfig(authn.AuthConfig(l)), nil
}

func (s *server) dial(t *testing.T, user string) repos.Adapter {
	t.Helper()
	client, err := generic.Dial(t.Context(), generic.Options{Host: s.host, Insecure: true, Keychain: login{Username: user, Password: secret}})
	check(t, err)
	adapter, err := Adapter(t.Context(), client)
	check(t, err)
	return adapter
}

func (s *server) push(label string, tags ...string) model.ManifestRef {
	digest := s.Push(app.String(), s.Image(label, pushed))
	for _, tag := range tags {
		s.Push(app.String()+":"+tag, digest)
	}
	return model.ManifestRef{Repository: app, Digest: digest}
}

func (s *server) wantTags(t *testing.T, want string) {
	t.Helper()
	listing, err := s.List(t.Context(), app)
	check(t, err)
	var names []string
	for _, tag := range listing.Tags {
		names = append(names, tag.Name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the tags are %q, want %q", got, want)
	}
}

// pageOf returns two items a page, and whether more follow.
func pageOf[Item any](r *http.Request, all []Item) ([]Item, bool) {
	number, _ := strconv.Atoi(r.FormValue("page"))
	return all[min(2*number-2, len(all)):min(2*number, len(all))], 2*number < len(all)
}

func reply(w http.ResponseWriter, body any) { _ = json.NewEncoder(w).Encode(body) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), secret) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func tagsByName(t *testing.T, adapter repos.Adapter) (repos.Listing, map[string]repos.Tag) {
	t.Helper()
	listing, err := adapter.List(t.Context(), app)
	check(t, err)
	tags := map[string]repos.Tag{}
	for _, tag := range listing.Tags {
		tags[tag.Name] = tag
	}
	return listing, tags
}
