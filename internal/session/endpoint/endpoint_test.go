package endpoint_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

// laptop is a user whose kubeconfig trusts nobody for the registry, so that
// only a flag or an authority that the cluster publishes can verify it.
type laptop struct {
	cluster *sandbox.Cluster
	server  *sandbox.Server
	node    *registryNode
	config  kube.Config
}

func newLaptop(t *testing.T) *laptop {
	l := &laptop{cluster: sandbox.New(time.Now())}
	addRegistryPod(l.cluster, "ready", "True")
	addRegistryPod(l.cluster, "starting", "False")
	l.server = sandbox.Serve(t, l.cluster, sandbox.Options{})
	l.node = serveRegistryNode(t, l.cluster, l.server)
	l.config = kube.Config{Kubeconfig: l.server.Kubeconfig, Insecure: true}
	l.publish(serviceCAMap, "service-ca.crt")
	return l
}

const serviceCAMap = "openshift-image-registry/openshift-service-ca.crt"

func (l *laptop) publish(name, key string) {
	l.cluster.Add(&corev1.ConfigMap{ObjectMeta: l.cluster.Meta(name, sandbox.Day), Data: map[string]string{key: string(l.server.CA)}})
}

// parseFlags returns the connection of a command line, and the error as the user sees it.
func parseFlags(t *testing.T, args ...string) (*flags.Connection, error) {
	var f flags.Connection
	var cmd cobra.Command
	f.Register(&cmd)
	if err := cmd.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	return &f, advice.Add(f.Validate())
}

func (l *laptop) open(t *testing.T, streams []model.Stream, args ...string) (*registry.Client, error) {
	cluster, err := kube.Connect(l.config)
	if err != nil {
		t.Fatal(err)
	}
	f, err := parseFlags(t, args...)
	if err != nil {
		t.Fatal(err)
	}
	client, closeIt, err := f.Registry.Open(t.Context(), cluster, &model.Snapshot{Streams: streams})
	if err == nil {
		t.Cleanup(closeIt)
	}
	return client, advice.Add(err)
}

func registryFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRegistryFlagsAreChecked(t *testing.T) {
	for want, args := range map[string][]string{
		"invalid --registry-url flag: a path":                                    {"--registry-url=r.example/v2"},
		"--certificate-authority cannot be specified with --force-insecure":      {"--certificate-authority=ca", "--force-insecure"},
		"--certificate-authority cannot be specified for insecure http protocol": {"--certificate-authority=ca", "--registry-url=http://r.example"},
		"cannot read --registry-token-file":                                      {"--registry-token-file", filepath.Join(t.TempDir(), "absent")},
		"must hold one token":                                                    {"--registry-token-file", registryFile(t, "Bearer secret")},
	} {
		if _, err := parseFlags(t, args...); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}

func TestRegistryByFlags(t *testing.T) {
	l := newLaptop(t)
	url := "--registry-url=" + l.server.RegistryHost
	if _, err := l.open(t, nil, url); err == nil || !strings.Contains(err.Error(), "unknown authority") {
		t.Errorf("skipping the API server's check must not skip the registry's: %v", err)
	}
	l.config.Token = "not for the registry"
	token := "--registry-token-file=" + registryFile(t, "\ufeff"+l.server.Token+"\r\n")
	for _, trust := range []string{"--force-insecure", "--certificate-authority=" + registryFile(t, string(l.server.CA))} {
		if _, err := l.open(t, nil, url, token, trust); err != nil {
			t.Errorf("%s: %v", trust, err)
		}
	}
	if writes := l.server.Writes(); len(writes) > 0 {
		t.Errorf("it wrote: %v", writes)
	}
}

func TestRegistryByRoute(t *testing.T) {
	for name, arrange := range map[string]func(*laptop){
		"the kubeconfig's CA": func(l *laptop) { l.config.Insecure = false },
		"the ingress CA":      func(l *laptop) { l.publish("openshift-config-managed/default-ingress-cert", "ca-bundle.crt") },
	} {
		l := newLaptop(t)
		arrange(l)
		client, err := l.open(t, []model.Stream{{PublicHost: l.server.RegistryHost}})
		if err != nil || client.Host() != l.server.RegistryHost || len(l.server.Writes()) > 0 {
			t.Errorf("with %s: %v, and the writes %v", name, err, l.server.Writes())
		}
	}
}

func TestUntrustedRouteGivesWayToAPortForward(t *testing.T) {
	l := newLaptop(t)
	if client, err := l.open(t, []model.Stream{{PublicHost: l.server.RegistryHost}}); err != nil || client.Host() != kube.RegistryService {
		t.Errorf("got %v", err)
	}
}

func TestHostsFromUsersAreNeverDialled(t *testing.T) {
	other := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a user's host got a request") }))
	other.Config.ErrorLog = log.New(io.Discard, "", 0)
	other.StartTLS()
	defer other.Close()
	host := other.Listener.Addr().String()
	for name, streams := range map[string][]model.Stream{
		"an internal host":  {{InternalHost: host}},
		"one stream's host": {{PublicHost: host}, {}},
		"a scheme":          {{PublicHost: "https://" + host}},
	} {
		if client, err := newLaptop(t).open(t, streams, "--force-insecure"); err != nil || client.Host() != kube.RegistryService {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestPortForwardSurvives(t *testing.T) {
	l := newLaptop(t)
	client, err := l.open(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	deleteMany := func(wantForwards string) {
		t.Helper()
		var group errgroup.Group
		for i := range 32 {
			group.Go(func() error {
				return retry.Default().Do(t.Context(), func() error { return client.DeleteBlob(t.Context(), model.DigestOf(fmt.Append(nil, i))) })
			})
		}
		if err := group.Wait(); err != nil || l.node.forwardedTo() != wantForwards {
			t.Fatalf("got %v, through %q; want %q", err, l.node.forwardedTo(), wantForwards)
		}
	}
	deleteMany("ready")
	l.node.dropForwards()
	deleteMany("ready ready")
	addRegistryPod(l.cluster, "next", "True")
	l.cluster.Remove("Pod", "openshift-image-registry/ready")
	l.node.dropConnections()
	deleteMany("ready ready next")
}

func TestPortForwardFaults(t *testing.T) {
	for want, arrange := range map[string]func(*laptop){
		"openshift-service-ca.crt":  func(l *laptop) { l.cluster.Remove("ConfigMap", serviceCAMap) },
		"none of its pods is ready": func(l *laptop) { l.cluster.Remove("Pod", "openshift-image-registry/ready") },
		"rbac --port-forward": func(l *laptop) {
			l.config.Token = l.server.AddUser("pruner", func(a sandbox.Access) bool { return a.Subresource != "portforward" })
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			l := newLaptop(t)
			arrange(l)
			if _, err := l.open(t, nil); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
