//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"

	"github.com/prune-review/prune-review/model"
)

const newRelease = `
apiVersion: v1
kind: Namespace
metadata: {name: op}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: op}
`

const droppedByTheUpgrade = `
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: budget, namespace: op}
spec: {minAvailable: 1, selector: {matchLabels: {app: webhook}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: op}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: registry.example/migrate, envFrom: [{secretRef: {name: password}}]}]
---
apiVersion: v1
kind: Secret
metadata: {name: password, namespace: op}
stringData: {password: swordfish}
---
apiVersion: v1
kind: Service
metadata: {name: webhook, namespace: op}
spec: {ports: [{port: 443}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: guarded, namespace: op, finalizers: [acme.example/cleanup]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: replaced, namespace: op}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: edited, namespace: op}
data: {enabled: "no"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: op}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`

func TestLeftoversOfAnUpgrade(t *testing.T) {
	c := startCluster(t)
	c.startControllers(t, "garbagecollector", "job")
	c.apply(t, newRelease+droppedByTheUpgrade)
	c.awaitPods(t, 1)
	retired := strings.Replace(newRelease+droppedByTheUpgrade, "policy/v1", "policy/v1beta1", 1)
	args := []string{"leftovers", "--old", tempFile(t, "old.yaml", retired), "--new", tempFile(t, "new.yaml", newRelease)}

	if diff := cmp.Diff(map[string]model.FindingVerdict{
		"budget": "delete", "migrate": "delete", "password": "delete", "webhook": "delete",
		"guarded": "delete", "replaced": "delete", "edited": "delete", "data": "keep",
	}, leftoverVerdicts(t, run(t, c.admin, append(args, "-o", "json")...).want(t, 0))); diff != "" {
		t.Fatal(diff)
	}

	meddled := c.beforeFirstDelete(t, func() {
		c.oc(t, "delete", "-n", "op", "configmap/replaced")
		c.oc(t, "create", "-n", "op", "configmap", "replaced")
		c.oc(t, "patch", "-n", "op", "configmap/edited", "-p", `{"data": {"enabled": "yes"}}`)
	})
	backup := filepath.Join(t.TempDir(), "backup.yaml")
	result := run(t, meddled, append(args, "--confirm", "--backup", backup, "--wait", "1s")...).want(t, 1)
	said := result.stdout + result.stderr
	if !strings.Contains(said, "acme.example/cleanup") || !strings.Contains(said, "replaced by another") || strings.Contains(said, "c3dvcmRmaXNo") {
		t.Errorf("it must name the finalizer and the replaced object, and no Secret's data:\n%s", said)
	}
	const kinds = "configmaps,secrets,services,jobs,poddisruptionbudgets,persistentvolumeclaims"
	left := c.oc(t, "get", "-n", "op", kinds, "-o", "name")
	if want := "configmap/guarded\nconfigmap/replaced\nconfigmap/settings\npersistentvolumeclaim/data\n"; left != want {
		t.Errorf("left:\n%s\nwant:\n%s", left, want)
	}
	c.awaitPods(t, 0)

	if info, err := os.Stat(backup); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the backup: %v, %v", info, err)
	}
	c.oc(t, "patch", "-n", "op", "configmap/guarded", "-p", `{"metadata": {"finalizers": null}}`)
	c.oc(t, "apply", "-f", backup)
	c.awaitPods(t, 1)
	restored := c.oc(t, "get", "-n", "op", "secret/password", "configmap/edited", "configmap/guarded", "service/webhook", "poddisruptionbudget/budget",
		"-o", "jsonpath={.items[0].data.password} {.items[1].data.enabled}")
	if restored != "c3dvcmRmaXNo yes" {
		t.Errorf("restored %q", restored)
	}
}

// A job that may read and delete only some kinds in its namespace keeps what it cannot judge, and fails.
func TestLeftoversWithFewRights(t *testing.T) {
	c := startCluster(t)
	c.apply(t, newRelease+droppedByTheUpgrade)
	c.oc(t, "create", "clusterrole", "few", "--verb", "get,delete", "--resource", "namespaces,configmaps,poddisruptionbudgets")
	kubeconfig := c.kubeconfig(t, c.userWithRole(t, "upgrader", "few"))
	args := []string{"leftovers", "--old", tempFile(t, "old.yaml", droppedByTheUpgrade), "--new", tempFile(t, "new.yaml", newRelease)}
	if result := run(t, kubeconfig, append(args, "--confirm")...).want(t, 1); !strings.Contains(result.stderr, "7 leftovers could not be judged") {
		t.Errorf("the run does not say that it is incomplete: %s", result.stderr)
	}
	for name, verdict := range leftoverVerdicts(t, run(t, kubeconfig, append(args, "-o", "json")...).want(t, 0)) {
		if (name == "budget") != (verdict == model.ObjectGone) || verdict == model.ObjectDelete {
			t.Errorf("%s: %s", name, verdict)
		}
	}
}

func leftoverVerdicts(t *testing.T, result outcome) map[string]model.FindingVerdict {
	t.Helper()
	var report model.Report
	check(t, json.Unmarshal([]byte(result.stdout), &report))
	verdicts := map[string]model.FindingVerdict{}
	for _, finding := range report.Findings {
		verdicts[finding.Object.Name] = finding.Verdict
	}
	return verdicts
}

func (c *cluster) awaitPods(t *testing.T, want int) {
	t.Helper()
	eventually(t, "the job's pods", func() error {
		if pods := strings.Fields(c.oc(t, "get", "-n", "op", "pods", "-o", "name")); len(pods) != want {
			return fmt.Errorf("got %v, want %d", pods, want)
		}
		return nil
	})
}

// beforeFirstDelete returns the kubeconfig of a proxy to the cluster, which runs a function after
// the review has read everything and before anything is deleted.
func (c *cluster) beforeFirstDelete(t *testing.T, meddle func()) (kubeconfig string) {
	t.Helper()
	target, err := url.Parse(c.config.Host)
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(c.config)
	check(t, err)
	once := sync.OnceFunc(meddle)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			once()
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	through := cluster{config: &rest.Config{Host: server.URL}}
	return through.kubeconfig(t, "")
}
