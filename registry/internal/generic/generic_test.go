package generic

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/prune-review/prune-review/model"
)

type oneLogin struct{}

func (oneLogin) Resolve(authn.Resource) (authn.Authenticator, error) {
	return &authn.Basic{Username: "ops", Password: "secret"}, nil
}

var app = model.RepositoryName("team/app")

// dialMock serves a registry that wants a login, as the challenge says.
func dialMock(t *testing.T, challenge string, handle http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v2/" {
			w.Header().Set("WWW-Authenticate", strings.ReplaceAll(challenge, "HOST", r.Host))
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	client, err := Dial(t.Context(), Options{Host: server.Listener.Addr().String(), Insecure: true, Keychain: oneLogin{}})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestBadAnswersAreNamed(t *testing.T) {
	manifest := model.ManifestRef{Repository: app, Digest: model.DigestOf(nil)}
	list := func(c *Client) error { _, err := c.List(t.Context(), app); return err }
	remove := func(c *Client) error { return c.Delete(t.Context(), manifest, []string{"v1"}) }
	for want, c := range map[string]struct {
		call         func(*Client) error
		status       int
		header, body string
	}{
		"go round in a loop":     {list, 200, `Link=</v2/team/app/tags/list?last=a>; rel="next"`, `{"tags":["a"]}`},
		"docker login":           {list, 401, "", "secret"},
		"the JSON expected":      {list, 200, "", "<html>"},
		"which is no tag":        {list, 200, "", `{"tags":["../x"]}`},
		"storage.delete.enabled": {func(c *Client) error { return c.CheckDelete(t.Context(), app) }, 405, "", ""},
		"301":                    {remove, 301, "Location=/v2/", ""},
		"still serves it":        {remove, 200, "Docker-Content-Digest=" + manifest.Digest.String(), ""},
	} {
		err := c.call(dialMock(t, `Basic realm="x"`, func(w http.ResponseWriter, _ *http.Request) {
			if key, value, ok := strings.Cut(c.header, "="); ok {
				w.Header().Set(key, value)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestALoginStaysWithItsRegistry(t *testing.T) {
	for _, challenge := range []string{`Basic realm="x"`, `Bearer realm="http://HOST/token",service="x"`} {
		bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "config", r.Header.Get("Authorization"))
		}))
		t.Cleanup(bucket.Close)
		client := dialMock(t, challenge, func(w http.ResponseWriter, r *http.Request) {
			switch _, password, _ := r.BasicAuth(); {
			case r.URL.Path == "/token" && password == "secret":
				fmt.Fprint(w, `{"access_token":"granted"}`)
			case password == "secret" || r.Header.Get("Authorization") == "Bearer granted":
				http.Redirect(w, r, bucket.URL, http.StatusTemporaryRedirect)
			default:
				w.WriteHeader(http.StatusForbidden)
			}
		})
		if got, err := client.Config(t.Context(), app, model.DigestOf(nil)); string(got) != "config" {
			t.Errorf("%s: got %q, %v", challenge, got, err)
		}
	}
}
