package state

import (
	"context"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
)

func serveNamespace(t *testing.T) (*sandbox.Cluster, Namespace) {
	t.Helper()
	cluster := sandbox.New(time.Now())
	server, err := cluster.Start(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	config := kube.Config{Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	written := server.WriteKubeconfig(config.Kubeconfig, server.Token)
	client, err := kube.Connect(config)
	if err := errors.Join(written, err); err != nil {
		t.Fatal(err)
	}
	namespace := In(client, "")
	if err := namespace.Ensure(t.Context()); err != nil {
		t.Fatal(err)
	}
	return cluster, namespace
}

func TestRecordsThatDoNotFitAreSharded(t *testing.T) {
	_, namespace := serveNamespace(t)
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, maxShardBytes/3)
	var items []string
	for range 4 {
		_, _ = random.Read(noise)
		items = append(items, hex.EncodeToString(noise))
	}
	records := Records[string]{namespace, "test"}
	_, added := records.Add(t.Context(), "a", items)
	shards, err := records.List(t.Context(), "a")
	if err := errors.Join(added, err); err != nil {
		t.Fatal(err)
	}
	if len(shards) != 2 || !slices.Equal(append(shards[0].Items, shards[1].Items...), items) {
		t.Errorf("the items did not come back in order from two shards, but from %d", len(shards))
	}
}

func TestACopiedRecordIsDamagedAndIsNotOverwritten(t *testing.T) {
	cluster, namespace := serveNamespace(t)
	records := Records[string]{namespace, "test"}
	for group, item := range map[string]string{"a": "first", "b": "second"} {
		if _, err := records.Add(t.Context(), group, []string{item}); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := records.Add(t.Context(), "a", []string{"other"}); err == nil {
		t.Error("a name that is taken was accepted")
	}
	original := cluster.Get("ConfigMap", "prune-review/test-a-0000").Object
	cluster.Edit("ConfigMap", "prune-review/test-b-0000", func(o *unstructured.Unstructured) {
		o.Object["data"], o.Object["binaryData"] = original["data"], original["binaryData"]
	})
	if err := records.Replace(t.Context(), "test-b-0000", nil); err == nil {
		t.Error("the damaged record was overwritten")
	}
	if shards, err := records.List(t.Context(), ""); err != nil || shards[0].Damage != nil || shards[1].Damage == nil || shards[1].Items != nil {
		t.Errorf("got %+v, %v", shards, err)
	}
}

func TestNothingIsWrittenOnceTheLockIsLost(t *testing.T) {
	cluster, namespace := serveNamespace(t)
	lost := errors.New("lost")
	namespace.BeforeWrite = func(context.Context) error { return lost }
	_, added := Records[string]{namespace, "test"}.Add(t.Context(), "a", []string{"item"})
	held := namespace.ReplaceHolds(t.Context(), nil, ShardHolds("test", "source", []string{"image"}))
	if !errors.Is(added, lost) || !errors.Is(held, lost) || len(cluster.List("ConfigMap"))+len(cluster.List("ReplicaSet")) > 0 {
		t.Errorf("got %v and %v", added, held)
	}
}
