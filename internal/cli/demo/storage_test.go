package demo

import (
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func TestTheDemoHasOrphansAndADamagedImage(t *testing.T) {
	cluster := generate.Demo(time.Now(), 1)
	listing, err := storage.List(t.Context(), Storage(cluster), func(model.KindStatus) {})
	if err != nil {
		t.Fatal(err)
	}
	client, err := kube.Connect(kube.Config{Kubeconfig: sandbox.Serve(t, cluster, sandbox.Options{}).Kubeconfig})
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := client.Load(t.Context(), kube.Scan{WorkloadsOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	c := storage.Compare(listing, prune.New(snapshot, model.DefaultPolicy()), storage.DefaultOrphanAge)
	if old := len(storage.Choice{Comparison: c}.Blobs()); len(c.Orphans) != len(cluster.Orphans()) || old == 0 || old == len(c.Orphans) {
		t.Errorf("%d of %d orphans are old, and the sandbox has %d", old, len(c.Orphans), len(cluster.Orphans()))
	}
	if len(c.Damaged) != 1 || len(c.Damaged[0].Workloads) == 0 {
		t.Errorf("want one damaged image that is in use, got %+v", c.Damaged)
	}
}
