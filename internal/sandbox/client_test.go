package sandbox

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const (
	imagesPath = "/apis/image.openshift.io/v1/images"
	streamPath = "/apis/image.openshift.io/v1/namespaces/shop/imagestreams/api"
)

// fixture serves the stream shop/api, whose tag "latest" has five revisions.
type fixture struct {
	*Cluster
	*Server
	t       *testing.T
	digests []string // oldest first
}

func newFixture(t *testing.T, options Options) fixture {
	t.Helper()
	c := New(time.Now())
	digests := c.History("shop/api:latest", 5)
	return fixture{c, Serve(t, c, options), t, digests}
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// send makes a request as the admin. Headers come in pairs, and may replace the token.
func (f fixture) send(method, url, body string, headers ...string) reply {
	f.t.Helper()
	client := must(rest.HTTPClientFor(rest.AnonymousClientConfig(f.Config())))
	request := must(http.NewRequestWithContext(f.t.Context(), method, url, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+f.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	if err != nil {
		f.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	return reply{response.StatusCode, response.Header, must(io.ReadAll(response.Body))}
}

func (f fixture) api(method, path, body string, headers ...string) reply {
	f.t.Helper()
	return f.send(method, f.URL+path, body, headers...)
}

func (f fixture) registry(method, path string, headers ...string) reply {
	f.t.Helper()
	return f.send(method, "https://"+f.RegistryHost+path, "", headers...)
}

// rest returns client-go's own client, made from the kubeconfig, to judge the encodings.
func (f fixture) rest(contentType string) *rest.RESTClient {
	scheme := runtime.NewScheme()
	check(imagev1.Install(scheme))
	check(corev1.AddToScheme(scheme))
	check(metav1.AddMetaToScheme(scheme))
	config := must(clientcmd.BuildConfigFromFlags("", f.Kubeconfig))
	config.GroupVersion, config.ContentType, config.QPS = &schema.GroupVersion{Version: "v1"}, contentType, -1
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	return must(rest.RESTClientFor(config))
}

func decoded[T any](r reply) T {
	var value T
	check(json.Unmarshal(r.body, &value))
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
