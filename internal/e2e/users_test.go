//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestRollbacksOfRealControllersSurvive(t *testing.T) {
	c, content := startCluster(t), sandbox.New(time.Now())
	histories := map[string]string{"StatefulSet": "controllerrevisions", "DaemonSet": "controllerrevisions", "Deployment": "replicasets"}
	digests := map[string][]string{}
	for kind := range histories {
		repo := strings.ToLower(kind) + "/app"
		digests[repo] = content.History(repo+":latest", 3)
		content.Workload(kind, repo, sandbox.Ref(repo, digests[repo][0]))
	}
	c.serve(t, content)
	c.startControllers(t, "statefulset", "daemonset", "deployment", "replicaset")
	for kind, history := range histories {
		name := strings.ToLower(kind)
		repo := name + "/app"
		c.awaitCount(t, name, history, 1)
		c.oc(t, "set", "image", "-n", name, repo, "main="+sandbox.Ref(repo, digests[repo][2]))
		c.awaitCount(t, name, history, 2)
	}

	ours(t, c, []string{"--keep-tag-revisions=1"})
	for repo, pushed := range digests {
		wantOnlyGone(t, content, repo, pushed, pushed[1])
		namespace, _, _ := strings.Cut(repo, "/")
		c.oc(t, "rollout", "undo", "-n", namespace, repo)
		if got := c.oc(t, "get", "-n", namespace, repo, "-o", "jsonpath={..containers[0].image}"); got != sandbox.Ref(repo, pushed[0]) {
			t.Errorf("%s rolled back to %s, want the oldest image", repo, got)
		}
	}
}

func (c *cluster) awaitCount(t *testing.T, namespace, resource string, want int) {
	t.Helper()
	eventually(t, resource, func() error {
		if got := len(strings.Fields(c.oc(t, "get", "-n", namespace, resource, "-o", "name"))); got != want {
			return fmt.Errorf("%s has %d, want %d", namespace, got, want)
		}
		return nil
	})
}

func TestUsersThatOCMissesSurvive(t *testing.T) {
	c, content := startCluster(t), sandbox.New(time.Now())
	digests := content.History("shop/api:latest", 8)
	ref := func(i int) string { return sandbox.Ref("shop/api", digests[i]) }
	content.Define("tekton.dev/v1", "Task", sandbox.Namespaced)
	content.Define("tekton.dev/v1", "TaskRun", sandbox.Namespaced)
	content.Define("acme.example/v1", "Widget", sandbox.ClusterWide)
	content.Define("acme.example/v1alpha1", "Prototype", sandbox.Namespaced) // not in its group's preferred version
	content.AddYAML(fmt.Sprintf(`
{apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {namespace: ci, name: finished},
  spec: {taskSpec: {steps: [{image: %q}]}}, status: {completionTime: "2020-01-01T00:00:00Z", conditions: [{type: Succeeded, status: "True"}]}}
---
{apiVersion: tekton.dev/v1, kind: Task, metadata: {namespace: ci, name: test}, spec: {steps: [{image: %q}]}}
---
{apiVersion: acme.example/v1, kind: Widget, metadata: {name: one}, spec: {script: "skopeo copy docker://%s dir:out"}}
---
{apiVersion: acme.example/v1alpha1, kind: Prototype, metadata: {namespace: lab, name: one}, spec: {image: %q}}
---
{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web},
  spec: {containers: [{name: main, image: %[5]q}], volumes: [{name: model, image: {reference: %[6]q}}]},
  status: {phase: Running, containerStatuses: [{name: main, image: %[5]q, imageID: %[7]q, ready: true, restartCount: 0}]}}
`, ref(0), ref(1), ref(2), ref(3), sandbox.TagRef("shop/api:latest"), ref(4), ref(5)))
	c.serve(t, content)
	check(t, c.plain.Patch("application/strategic-merge-patch+json").AbsPath("/api/v1/namespaces/shop/pods/web/ephemeralcontainers").
		Body(fmt.Appendf(nil, `{"spec":{"ephemeralContainers":[{"name":"debug","image":%q}]}}`, ref(6))).Do(t.Context()).Error())

	ours(t, c, []string{"--keep-tag-revisions=1", "--keep-younger-than=0"})
	wantOnlyGone(t, content, "shop/api", digests, digests[0])
}

func TestAKindThatIsDownBlocksDeletion(t *testing.T) {
	c, content := startCluster(t), sandbox.New(time.Now())
	digests := content.History("shop/api:latest", 6)
	content.Define("acme.example/v1beta1", "Widget", sandbox.ClusterWide) // stored as this
	content.Define("acme.example/v1", "Widget", sandbox.ClusterWide)
	content.AddYAML(fmt.Sprintf("{apiVersion: acme.example/v1beta1, kind: Widget, metadata: {name: one}, spec: {image: %q}}", sandbox.Ref("shop/api", digests[0])))
	c.serve(t, content)

	t.Run("an aggregated API", func(t *testing.T) {
		c.sandbox.SetDown("build.openshift.io", true)
		c.wantRefusal(t, c.admin, nil, "build.openshift.io")
	})
	c.sandbox.SetDown("build.openshift.io", false)
	c.aggregate(t)

	t.Run("a conversion webhook", func(t *testing.T) {
		webhook := httptest.NewTLSServer(http.NotFoundHandler())
		defer webhook.Close()
		authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw})
		c.oc(t, "patch", "crd", "widgets.acme.example", "--type=merge", "-p", fmt.Sprintf(
			`{"spec":{"conversion":{"strategy":"Webhook","webhook":{"conversionReviewVersions":["v1"],"clientConfig":{"url":%q,"caBundle":%q}}}}}`,
			webhook.URL, base64.StdEncoding.EncodeToString(authority)))
		eventually(t, "the webhook to break lists", func() error {
			if c.plain.Get().AbsPath("/apis/acme.example/v1/widgets").MaxRetries(0).Do(t.Context()).Error() == nil {
				return errors.New("widgets can be listed")
			}
			return nil
		})
		// The stored version needs no conversion, so the widget still keeps its image.
		ours(t, c, []string{"--keep-tag-revisions=4"})
		wantOnlyGone(t, content, "shop/api", digests, digests[1])

		c.oc(t, "patch", "crd", "widgets.acme.example", "--type=json", "-p", `[{"op":"replace","path":"/spec/versions/0/served","value":false}]`)
		eventually(t, "the stored version to go", func() error {
			if c.plain.Get().AbsPath("/apis/acme.example/v1beta1/widgets").MaxRetries(0).Do(t.Context()).Error() == nil {
				return errors.New("widgets can be listed")
			}
			return nil
		})
		c.wantRefusal(t, c.admin, nil, "widgets.acme.example", "--skip-kind")
		ours(t, c, []string{"--skip-kind=widgets.acme.example"})
		wantOnlyGone(t, content, "shop/api", digests, digests[:3]...)
	})
}
