package objects

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

func TestBackupDropsWhatTheServerAssigns(t *testing.T) {
	cluster := sandbox.New(time.Now())
	cluster.Define("acme.example/v1", "Widget", sandbox.Namespaced)
	cluster.AddYAML(`
apiVersion: acme.example/v1
kind: Widget
metadata:
  name: w
  namespace: op
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: "1"}]
spec: {big: 9007199254740993, word: "yes"}
status: {ready: true}
`)
	client, err := api.Connect(api.Config{Kubeconfig: sandbox.Serve(t, cluster, sandbox.Options{}).Kubeconfig})
	if err != nil {
		t.Fatal(err)
	}
	objects, err := New(t.Context(), client, nil)
	if err != nil {
		t.Fatal(err)
	}
	crd := model.ObjectID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: "widgets.acme.example"}
	live, err := objects.Read(t.Context(), []model.ObjectID{crd}, nil)
	if err != nil || live.Instances[crd] != 1 {
		t.Fatal(live.Instances, err)
	}
	backup, err := objects.Backup(t.Context(), live.Objects[crd])
	const instance = `---
apiVersion: acme.example/v1
kind: Widget
metadata:
  name: w
  namespace: op
spec:
  big: 9007199254740993
  word: "yes"
`
	if err != nil || len(backup) <= len(instance) {
		t.Fatalf("%s, %v", backup, err)
	}
	if diff := cmp.Diff(instance, string(backup[len(backup)-len(instance):])); diff != "" {
		t.Error(diff)
	}
}
