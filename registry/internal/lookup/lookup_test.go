package lookup

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	memory "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/oci"
)

// anyRegistry is a registry in memory, whose replies a test can replace.
type anyRegistry struct {
	*httptest.Server
	t         *testing.T
	mu        sync.Mutex
	requests  []string
	intercept func(http.ResponseWriter, *http.Request) bool
}

func serveAnyRegistry(t *testing.T, start func(*httptest.Server)) *anyRegistry {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	r, quiet := &anyRegistry{t: t}, log.New(io.Discard, "", 0)
	store := memory.New(memory.Logger(quiet))
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		r.requests = append(r.requests, request.Method+" "+request.URL.Path)
		intercept := r.intercept
		r.mu.Unlock()
		if intercept == nil || !intercept(w, request) {
			store.ServeHTTP(w, request)
		}
	}))
	r.Config.ErrorLog = quiet
	start(r.Server)
	t.Cleanup(r.Close)
	return r
}

func (r *anyRegistry) name(path string) string { return r.Listener.Addr().String() + "/" + path }

func (r *anyRegistry) push(path string, content remote.Taggable) {
	ref, err := name.ParseReference(r.name(path))
	if err == nil {
		err = remote.Push(ref, content, remote.WithTransport(r.Client().Transport))
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.watch(nil)
}

// watch forgets the requests so far, and lets intercept answer those to come.
func (r *anyRegistry) watch(intercept func(http.ResponseWriter, *http.Request) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests, r.intercept = nil, intercept
}

func (r *anyRegistry) count(part string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(strings.Join(r.requests, "\n")+"\n", part)
}

func (r *anyRegistry) trusting(platform string) *Lookup {
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw})
	return r.lookup(oci.New([][]byte{ca}, false), platform)
}

func (r *anyRegistry) lookup(client *oci.Client, platform string) *Lookup {
	l, err := New(client, platform, nil)
	if err != nil {
		r.t.Fatal(err)
	}
	l.client.Transport.Retries = retry.Schedule{Attempts: 2, Wait: time.Millisecond, Patience: time.Hour}
	r.t.Cleanup(l.Close)
	return l
}

func (r *anyRegistry) want(l *Lookup, path string, verdict model.FindingVerdict, words string) model.Answer {
	r.t.Helper()
	ref, err := model.ParseImageRef(r.name(path))
	if err != nil {
		r.t.Fatal(err)
	}
	answer := l.Ask(r.t.Context(), []model.ImageRef{ref})[ref]
	if answer.Verdict != verdict || !strings.Contains(answer.Reason.Message, words) {
		r.t.Errorf("%s is %s (%s), want %s (%s)", path, answer.Verdict, answer.Reason.Message, verdict, words)
	}
	return answer
}

func failAt(part string, status int) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, request *http.Request) bool {
		hit := strings.Contains(request.Method+" "+request.URL.Path, part)
		if hit {
			w.WriteHeader(status)
		}
		return hit
	}
}

// imageFor has one layer for each set of files, and its architecture as a label.
func imageFor(t *testing.T, architecture string, layers ...map[string][]byte) v1.Image {
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: architecture, Config: v1.Config{Labels: map[string]string{"arch": architecture}}})
	for _, files := range layers {
		layer, layerErr := crane.Layer(files)
		if err = errors.Join(err, layerErr); err == nil {
			image, err = mutate.AppendLayers(image, layer)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func indexFor(t *testing.T, architectures ...string) v1.ImageIndex {
	var index v1.ImageIndex = empty.Index
	for _, architecture := range architectures {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        imageFor(t, architecture, map[string][]byte{"a": nil}),
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}},
		})
	}
	return index
}

func TestLookupTagsAndDigests(t *testing.T) {
	r, image := serveAnyRegistry(t, (*httptest.Server).StartTLS), imageFor(t, "amd64")
	r.push("shop/api:1", image)
	digest, _ := image.Digest()
	l := r.trusting("")
	r.want(l, "shop/api:1", model.TagOK, "")
	r.want(l, "shop/api@"+digest.String(), model.TagOK, "")
	r.want(l, "shop/api@"+model.DigestOf(nil).String(), model.TagMissing, "not there")
	if diff := cmp.Diff([]string{"1"}, r.want(l, "shop/api:2", model.TagMissing, "not there").Tags); diff != "" {
		t.Error(diff)
	}
	if manifests, lists := r.count("/manifests/"), r.count("/tags/list"); manifests != 4 || lists != 1 {
		t.Errorf("it asked for %d manifests and %d lists, want 4 and 1", manifests, lists)
	}
	r.want(l, "shop/gone:1", model.TagMissing, "not there")
	r.watch(failAt("HEAD ", http.StatusMethodNotAllowed))
	r.want(l, "shop/api:1", model.TagOK, "")
}

func TestLookupFailureIsNeverMissing(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	for _, status := range []int{400, 401, 403, 429, 500, 503} {
		for _, part := range []string{"/manifests/", "/v2/"} {
			r.watch(failAt(part, status))
			l := r.trusting("")
			l.client.Transport.Retries.Patience = 0 // or it would wait out the 429
			r.want(l, "shop/api:1", model.TagUnverified, fmt.Sprint(status))
		}
	}
	r.watch(failAt("/", http.StatusNotFound)) // not a registry
	r.want(r.trusting(""), "shop/api:1", model.TagUnverified, "404")
	r.watch(func(w http.ResponseWriter, request *http.Request) bool {
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+r.URL+`/token"`)
		return failAt("/token", http.StatusNotFound)(w, request) || failAt("/", http.StatusUnauthorized)(w, request)
	})
	r.want(r.trusting(""), "shop/api:1", model.TagUnverified, "404")
	r.watch(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	r.want(r.trusting(""), "shop/api:1", model.TagUnverified, "cannot reach")
}

func TestLookupRetriesAndThenGivesUpOnTheServer(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	r.push("shop/api:1", imageFor(t, "amd64"))
	r.watch(func(w http.ResponseWriter, request *http.Request) bool {
		return r.count("/manifests/") == 1 && failAt("/manifests/", http.StatusBadGateway)(w, request)
	})
	r.want(r.trusting(""), "shop/api:1", model.TagOK, "")
	r.watch(failAt("/", http.StatusBadGateway))
	l := r.trusting("")
	for i := range 5 {
		r.want(l, fmt.Sprint("shop/api", i, ":1"), model.TagUnverified, "502")
	}
	if got := r.count("\n"); got > 2 {
		t.Errorf("it sent %d requests to a server that is down, want at most 2", got)
	}
}

func TestLookupGivesUpOnASilentServer(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	r.watch(func(_ http.ResponseWriter, request *http.Request) bool {
		if strings.Contains(request.URL.Path, "/manifests/") {
			sandbox.Hang(request)
		}
		return false
	})
	l := r.trusting("")
	l.client.Transport.Inner.ResponseHeaderTimeout = 200 * time.Millisecond
	r.want(l, "shop/api:1", model.TagUnverified, "timeout")
	if r.want(l, "shop/web:1", model.TagUnverified, "timeout"); r.count("/shop/web/") > 0 {
		t.Error("it waited for the same server again")
	}
}

func TestLookupIsInsecureOnlyWhenAsked(t *testing.T) {
	for says, start := range map[string]func(*httptest.Server){"does not speak HTTPS": (*httptest.Server).Start, "unknown authority": (*httptest.Server).StartTLS} {
		r := serveAnyRegistry(t, start)
		r.push("shop/api:1", imageFor(t, "amd64"))
		r.want(r.lookup(oci.New(nil, false), ""), "shop/api:1", model.TagUnverified, says)
		if r.count("/v2") > 0 {
			t.Errorf("%s, yet it was sent %q", says, r.requests)
		}
		r.want(r.lookup(oci.New(nil, true), ""), "shop/api:1", model.TagOK, "")
	}
}

func TestLookupLogsInWithTheKeychain(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	r.push("shop/api:1", imageFor(t, "amd64"))
	r.watch(func(w http.ResponseWriter, request *http.Request) bool {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		_, password, _ := request.BasicAuth()
		return password != "secret" && failAt("/", http.StatusUnauthorized)(w, request)
	})
	r.want(r.trusting(""), "shop/api:1", model.TagUnverified, "docker login")
	config := fmt.Sprintf(`{"auths": {%q: {"username": "ci", "password": "secret"}}}`, r.Listener.Addr())
	if err := os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	r.want(r.trusting(""), "shop/api:1", model.TagOK, "")
}

func TestLookupPlatform(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	r.push("shop/api:single", imageFor(t, "amd64"))
	r.push("shop/api:multi", indexFor(t, "amd64", "arm64"))
	r.push("shop/api:nested", mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: indexFor(t, "arm64")}))
	r.want(r.trusting("linux/amd64"), "shop/api:single", model.TagOK, "")
	r.want(r.trusting("linux/s390x"), "shop/api:multi", model.TagMissing, "only for [linux/amd64 linux/arm64]")
	l := r.trusting("linux/arm64/v8")
	r.want(l, "shop/api:single", model.TagMissing, "for linux/amd64")
	r.want(l, "shop/api:multi", model.TagOK, "")
	r.want(l, "shop/api:nested", model.TagOK, "")
	r.push("shop/api:any", mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: empty.Image}))
	r.want(l, "shop/api:any", model.TagOK, "")
	r.watch(failAt("/manifests/sha256:", http.StatusNotFound))
	r.want(l, "shop/api:multi", model.TagMissing, "does not have that")
	r.watch(failAt("/manifests/sha256:", http.StatusInternalServerError))
	r.want(l, "shop/api:multi", model.TagUnverified, "500")
	r.watch(failAt("/blobs/", http.StatusNotFound))
	r.want(l, "shop/api:single", model.TagUnverified, "404")
	if _, err := New(oci.New(nil, false), "arm64", nil); err == nil {
		t.Error("a platform with no OS was accepted")
	}
}

func TestLookupFindsPodmansLoginBesideADockerConfig(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	r.push("shop/api:1", imageFor(t, "amd64"))
	podman := filepath.Join(t.TempDir(), "auth.json")
	t.Setenv("REGISTRY_AUTH_FILE", podman)
	err := errors.Join(
		os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"), []byte("{}"), 0o600),
		os.WriteFile(podman, fmt.Appendf(nil, `{"auths":{%q:{"username":"ops","password":"secret"}}}`, r.Listener.Addr()), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	r.watch(func(w http.ResponseWriter, request *http.Request) bool {
		_, password, _ := request.BasicAuth()
		if password != "secret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		return password != "secret"
	})
	r.want(r.trusting(""), "shop/api:1", model.TagOK, "")
}

func TestLookupLabels(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	r.push("shop/api:multi", indexFor(t, "arm64", "amd64"))
	r.push("shop/api:arm", indexFor(t, "arm64"))
	l := r.trusting("linux/arm64")
	if labels, err := l.Labels(t.Context(), r.name("shop/api:multi")); labels["arch"] != "amd64" || r.count("/blobs/") != 1 {
		t.Errorf("got %v, %v after %q; want the labels of amd64 from one blob", labels, err, r.requests)
	}
	r.watch(failAt("/manifests/sha256:", http.StatusNotFound))
	for tag, absent := range map[string]bool{"unbuilt": true, "arm": false, "multi": false} {
		if _, err := l.Labels(t.Context(), r.name("shop/api:"+tag)); err == nil || errors.Is(err, model.ErrNotFound) != absent {
			t.Errorf("%s: got %v, want an error, and ErrNotFound to be %t", tag, err, absent)
		}
	}
}

func TestLookupFile(t *testing.T) {
	r := serveAnyRegistry(t, (*httptest.Server).StartTLS)
	r.push("shop/sbom:1", imageFor(t, "amd64",
		map[string][]byte{"changed": []byte("old"), "etc/kept": []byte("kept"), "removed": []byte("old")},
		map[string][]byte{"./changed": []byte("new"), ".wh.removed": nil}))
	l := r.trusting("")
	for path, want := range map[string]string{"/changed": "new", "etc/kept": "kept", "removed": ""} {
		if got, err := l.File(t.Context(), r.name("shop/sbom:1"), path); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
		}
	}
}
