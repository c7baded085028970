package cli

import (
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func TestAWorkloadIsNamedAsOcNamesIt(t *testing.T) {
	api := model.ObjectID{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "api"}
	for ref, want := range map[string]bool{
		"deployment/api": true, "deploy/api": true, "Deployments.apps/api": true,
		"deployment.acme.example/api": false, "dc/api": false, "deployment/web": false, "deployment/api:latest": false,
	} {
		if name, ok := parseObjectName(ref); (ok && name.matches(api)) != want {
			t.Errorf("%s: want %t", ref, want)
		}
	}
}

func TestExplainTakesAWorkloadUnlessAStreamHasItsName(t *testing.T) {
	tr := newTrial(t)
	tr.Workload("StatefulSet", "billing/ledger", sandbox.Ref(shopAPI, tr.a))
	tr.run(0, "explain sts/ledger -n billing").says(tr.a[7:19], "scaled to 0", "alone keeps 10 MiB", "-n billing delete statefulset/ledger")
	if strings.Contains(tr.errOut, "-n only edits") {
		t.Errorf("it took -n for the scope:\n%s", tr.errOut)
	}
	tr.run(1, "explain statefulset/ledger -n shop")
	tr.Push("statefulset/ledger:latest", sandbox.Image{})
	tr.run(0, "explain statefulset/ledger").says("statefulset/ledger:latest #1")
}
