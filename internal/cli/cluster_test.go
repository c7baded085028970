package cli

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestAProxys404IsNoDeletion(t *testing.T) {
	for name, matches := range map[string]func(sandbox.Access) bool{
		"of a stream": func(a sandbox.Access) bool { return a.Resource == "imagestreams" && a.Name != "" },
		"of an Image": func(a sandbox.Access) bool { return a.Resource == "images" && a.Verb == "delete" },
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.server.Intercept(func(w http.ResponseWriter, raw *http.Request, r sandbox.Request) bool {
				if matches(r.Access) {
					http.NotFound(w, raw)
				}
				return matches(r.Access)
			})
			tr.run(1, "images --confirm --scan=workloads").says("check any proxy")
		})
	}
}

func TestAnImageWhoseNameIsNoDigestKeepsItsLayers(t *testing.T) {
	tr := newTrial(t)
	layer := sandbox.Digest("only in the odd Image")
	tr.AddYAML(`{apiVersion: image.openshift.io/v1, kind: Image, metadata: {name: legacy}, dockerImageLayers: [{name: "` + layer + `"}]}`)
	if tr.run(0, "images --scan=workloads").says(`"legacy"`, "deleted 2 image object"); strings.Contains(tr.out, layer) {
		t.Errorf("its layer would go:\n%s", tr.out)
	}
}

func TestARunReadsReportsOnce(t *testing.T) {
	tr := newTrial(t)
	tr.Define("aquasecurity.github.io/v1alpha1", "VulnerabilityReport", sandbox.Namespaced)
	tr.run(0, "images --confirm").gone(tr.a, tr.b)
	lists := 0
	for _, r := range tr.server.Requests() {
		if r.Lists("vulnerabilityreports") {
			lists++
		}
	}
	if lists != 1 {
		t.Errorf("they were listed %d times", lists)
	}
}

func TestEveryLoginComesBeforeTheFirstRequest(t *testing.T) {
	for _, line := range []string{"images --context=failing", "images --also-context=failing", "rbac --context=failing"} {
		tr := newTrial(t)
		tr.write("failing", `
users: [{name: failing, user: {exec: {apiVersion: client.authentication.k8s.io/v1, command: "false", interactiveMode: Never}}}]
contexts: [{name: failing, context: {cluster: sandbox, user: failing}}]`)
		t.Setenv("KUBECONFIG", tr.server.Kubeconfig+string(os.PathListSeparator)+"failing")
		if tr.run(1, line).says("login plugin failed"); len(tr.server.Requests()) > 0 {
			t.Errorf("%s: it first sent %v", line, tr.server.Requests())
		}
	}
}
