package sandbox

import (
	"encoding/base64"
	"strings"
	"testing"

	imagev1 "github.com/openshift/api/image/v1"
)

// The statuses are those that OpenShift's registry gives. The steps run in order.
func TestRegistryStatuses(t *testing.T) {
	f := newFixture(t, Options{})
	f.EditStream("shop/api", func(s *imagev1.ImageStream) { s.Status.Tags[0].Items = s.Status.Tags[0].Items[:4] })
	expand := strings.NewReplacer("OLDLAYER", f.Blobs(f.digests[0])[3], "OLD", f.digests[0],
		"LIVELAYER", f.Blobs(f.digests[4])[3], "LIVE", f.digests[4], "NONE", Digest("none")).Replace
	for _, step := range []struct {
		request  string
		readOnly bool
		want     int
	}{
		{"GET /", false, 200},
		{"GET /v2/", false, 200},
		{"GET /v2/shop/api/manifests/latest", false, 200},
		{"GET /v2/shop/api/manifests/OLD", false, 404},
		{"DELETE /v2/shop/api/manifests/latest", false, 202},
		{"DELETE /v2/shop/api/manifests/LIVE", false, 405},
		{"DELETE /v2/shop/api/manifests/OLD", true, 405},
		{"DELETE /v2/shop/api/manifests/OLD", false, 202},
		{"DELETE /v2/shop/api/manifests/OLD", false, 404},
		{"DELETE /v2/no/stream/manifests/NONE", false, 500},
		{"DELETE /v2/no/stream/blobs/NONE", false, 404},
		{"DELETE /v2/shop/api/blobs/OLDLAYER", true, 405},
		{"DELETE /v2/shop/api/blobs/OLDLAYER", false, 202},
		{"DELETE /v2/shop/api/blobs/OLDLAYER", false, 404},
		{"DELETE /v2/shop/api/blobs/LIVELAYER", false, 202},
		{"DELETE /v2/shop/api/blobs/LIVELAYER", false, 500},
		{"HEAD /v2/shop/api/blobs/LIVELAYER", false, 200},
		{"DELETE /admin/blobs/LIVELAYER", true, 204},
		{"HEAD /v2/shop/api/blobs/LIVELAYER", false, 404},
		{"DELETE /admin/blobs/NONE", false, 204},
		{"DELETE /admin/blobs/sha256:abc", false, 404},
		{"GET /admin/blobs/NONE", false, 405},
	} {
		f.SetReadOnly(step.readOnly)
		method, path, _ := strings.Cut(step.request, " ")
		equal(t, step.request, f.registry(method, expand(path)).status, step.want)
	}
}

func TestRegistryLogin(t *testing.T) {
	f := newFixture(t, Options{})
	basic := func(token string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte("any:"+token)) }
	const denied = `Basic realm=openshift,error="access denied"`
	for login, want := range map[string]string{
		"":             `Bearer realm="https://` + f.RegistryHost + `/openshift/token"`,
		basic("wrong"): denied,
		basic(f.AddUser("dev", func(Access) bool { return false })): denied,
		basic(f.Token): "",
	} {
		equal(t, "challenge", f.registry("DELETE", "/admin/blobs/"+Digest("none"), "Authorization", login).header.Get("WWW-Authenticate"), want)
	}
	for login, want := range map[string]string{"": "anonymous", basic(f.Token): f.Token} {
		equal(t, "token", decoded[map[string]string](f.registry("GET", tokenPath, "Authorization", login))["token"], want)
	}
	equal(t, "token for a wrong password", f.registry("GET", tokenPath, "Authorization", basic("wrong")).status, 401)
}

func TestRegistryContent(t *testing.T) {
	f := newFixture(t, Options{})
	f.Stream("shop/web", Day)
	equal(t, "manifest", Digest(string(f.registry("GET", "/v2/shop/api/manifests/latest").body)), f.digests[4])
	equal(t, "tags", string(f.registry("GET", "/v2/shop/api/tags/list").body), `{"name":"shop/api","tags":["latest"]}`)
	next, _, _ := strings.Cut(f.registry("GET", "/v2/_catalog?n=1").header.Get("Link"), ">")
	equal(t, "second page", string(f.registry("GET", next[1:]).body), `{"repositories":["shop/web"]}`)
}
