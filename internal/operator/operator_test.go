package operator_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
)

type world struct {
	cluster  *sandbox.Cluster
	server   *sandbox.Server
	pods     *sandbox.Operator
	client   *kube.Client
	registry *operator.Registry
}

// newWorld has two replicas. The hook sees each request before the operator does.
func newWorld(t *testing.T, hook func(sandbox.Request) int) world {
	w := world{cluster: sandbox.New(time.Now())}
	w.server = sandbox.Serve(t, w.cluster, sandbox.Options{})
	if hook != nil {
		w.server.Hook(hook)
	}
	w.pods = w.server.RunOperator(sandbox.RegistrySetup{Replicas: 2})
	var err error
	w.client, err = kube.Connect(kube.Config{Kubeconfig: w.server.Kubeconfig})
	check(t, err)
	w.registry = operator.New(w.client)
	return w
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w world) restart(t *testing.T) error {
	replicas, err := w.registry.Replicas(t.Context())
	check(t, err)
	return w.registry.Restart(t.Context(), replicas)
}

// failOnce refuses the first request with a verb.
func failOnce(verb string, status int) func(sandbox.Request) int {
	var failed atomic.Bool
	return func(r sandbox.Request) int {
		if r.Access.Verb == verb && r.Writes() && !failed.Swap(true) {
			return status
		}
		return 0
	}
}

func TestOperatorUndoesARolloutRestart(t *testing.T) {
	w := newWorld(t, nil)
	const path = "/apis/apps/v1/namespaces/openshift-image-registry/deployments/image-registry"
	patched, err := w.client.Call(t.Context(), http.MethodPatch, path, []byte(`{"spec":{"template":{"metadata":{"annotations":{"restartedAt":"now"}}}}}`))
	check(t, err)
	later, err := w.client.Call(t.Context(), http.MethodGet, path, nil)
	check(t, err)
	if !strings.Contains(string(patched), "restartedAt") || strings.Contains(string(later), "restartedAt") {
		t.Errorf("patched: %s\nlater: %s", patched, later)
	}
}

func TestRestartWaitsForTheDisruptionBudget(t *testing.T) {
	w := newWorld(t, failOnce("create", http.StatusTooManyRequests))
	check(t, w.restart(t))
	if got := strings.Join(w.pods.Pods(), " "); got != "image-registry-3 image-registry-4" {
		t.Errorf("the pods are %s", got)
	}
}

func TestRestartStopsAtAPodThatIsNotReplaced(t *testing.T) {
	w := newWorld(t, nil)
	w.registry.Patience = 0
	if err := w.restart(t); err == nil || !strings.Contains(err.Error(), "takes the place of pod/image-registry-1") {
		t.Errorf("got %v", err)
	}
	if writes := w.server.Writes(); len(writes) != 1 {
		t.Errorf("want one eviction, got %v", writes)
	}
}

func TestPauseOutlastsAConflictAndTerminatingPods(t *testing.T) {
	w := newWorld(t, failOnce("patch", http.StatusConflict))
	pause, err := w.registry.NewPause(t.Context())
	check(t, err)
	if check(t, pause.Begin(t.Context())); w.pods.AcceptsPushes() {
		t.Errorf("one of %v is writable", w.pods.Pods())
	}
}

func TestPauseThatTheOperatorIgnoresFailsAndIsUndone(t *testing.T) {
	w := newWorld(t, nil)
	w.registry.Patience = 0
	pause, err := w.registry.NewPause(t.Context())
	check(t, err)
	if err := pause.Begin(t.Context()); err == nil || !pause.Sent {
		t.Fatalf("got %v, and Sent is %v", err, pause.Sent)
	}
	_, err = pause.End(t.Context())
	check(t, err)
	config := w.cluster.Get(sandbox.RegistryConfig, "cluster")
	if readOnly, _, _ := unstructured.NestedBool(config.Object, "spec", "readOnly"); readOnly || len(config.GetAnnotations()) > 0 {
		t.Errorf("the Config is %v", config)
	}
}

func TestOnlyAClusterWithNoOperatorHasNoPauseToEnd(t *testing.T) {
	var refusing atomic.Bool
	refusing.Store(true)
	w := newWorld(t, func(r sandbox.Request) int {
		if refusing.Load() && r.Access.Group == operator.Group {
			return http.StatusBadRequest
		}
		return 0
	})
	if _, err := w.registry.EndAbandonedPause(t.Context()); err == nil {
		t.Error("a refusal was taken for a cluster with no operator")
	}
	refusing.Store(false)
	w.cluster.Uninstall(operator.Group)
	if ended, err := w.registry.EndAbandonedPause(t.Context()); ended || err != nil {
		t.Errorf("with no operator: %t, %v", ended, err)
	}
}
