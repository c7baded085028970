package advice

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/registry"
)

func TestTheClientsErrorsGetTheirFlags(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("KUBERNETES_MASTER", "")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	plainHost := plain.Listener.Addr().String()
	load := func(config kube.Config) error {
		client, err := kube.Connect(config)
		if err == nil {
			_, err = client.Load(t.Context(), kube.Scan{})
		}
		return err
	}
	lookUp := func(platform, host string) error {
		lookup, err := registry.NewLookup(registry.LookupOptions{Platform: platform})
		if err == nil {
			defer lookup.Close()
			_, err = lookup.Labels(t.Context(), host+"/shop/api:1")
		}
		return err
	}
	for ending, err := range map[string]error{
		"log in with `oc login`, or give --kubeconfig or --context; `prune-review demo` needs no cluster": load(kube.Config{}),

		"does not exist: check --kubeconfig":                             load(kube.Config{Kubeconfig: filepath.Join(t.TempDir(), "absent")}),
		"kubeconfig, or accept the risk with --insecure-skip-tls-verify": load(kube.Config{Server: s.URL, Token: s.Token}),
		"log in again with `oc login`, or give --token":                  load(kube.Config{Kubeconfig: s.Kubeconfig, Token: "stale"}),
		"(--request-timeout allows more)":                                load(kube.Config{Kubeconfig: s.Kubeconfig, RequestTimeout: time.Nanosecond}),
		"--registry-url=http://" + plainHost:                             registry.New(registry.Options{Address: registry.Address{Host: plainHost}}).Ping(t.Context()),
		`--platform "arm": expected OS/ARCH, as in linux/arm64`:          lookUp("arm", plainHost),
		"; allow plain HTTP with --force-insecure":                       lookUp("", plainHost),
	} {
		if err == nil || strings.Contains(err.Error(), "--") || !strings.HasSuffix(Add(err).Error(), ending) {
			t.Errorf("%v\nbecame %v\nwant the ending %s", err, Add(err), ending)
		}
	}
}
