package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

func serve(t *testing.T) (*sandbox.Cluster, Store) {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	cluster := sandbox.New(time.Now())
	client, err := kube.Connect(kube.Config{Kubeconfig: sandbox.Serve(t, cluster, sandbox.Options{}).Kubeconfig})
	fixture.Must(t, err)
	namespace := state.In(client, "")
	fixture.Must(t, namespace.Ensure(t.Context()))
	return cluster, Store{Cluster: client.Cluster(), Namespace: &namespace}
}

func runOn(day, entries int) history.Detail {
	detail := history.Detail{Run: history.NewRun(model.Cluster{Server: "https://api.test:6443", User: "pruner"}, time.Date(2026, 12, day, 3, 0, 0, 0, time.UTC))}
	detail.Run.Success, detail.Run.Done = true, history.Counts{Streams: 1, Revisions: entries, Images: entries, Bytes: 1 << 20}
	for i := range entries {
		detail.Entries = append(detail.Entries, history.Entry{
			Stream: fixture.Stream("shop/api"), Tag: "latest", Digest: fixture.Digest(fmt.Sprint(day, "-", i)), Created: detail.Run.Started.AddDate(0, -1, 0),
			Why: history.Why{Rule: model.RuleOldRevision, Message: "older than the last 3 pushes"}, ImageDeleted: true,
		})
	}
	return detail
}

func wantWarning(t *testing.T, warnings []string, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(warnings, "\n"), words) {
		t.Errorf("the warnings lack %q: %q", words, warnings)
	}
}

func TestRecordsOfVersion1Open(t *testing.T) {
	cluster, s := serve(t)
	cluster.AddYAML(fixture.Load(t, "../../../testdata/v1/run-records.yaml"))
	want := runOn(25, 2)
	fixture.Same(t, history.Listing{Runs: []history.Run{want.Run}}, s.List(t.Context()))
	fixture.Same(t, want, s.Detail(t.Context(), want.Run, history.Query{}))
}

func TestTheOldestRunsGoFirst(t *testing.T) {
	cluster, s := serve(t)
	for _, step := range []struct {
		day, entries int
		left         []int
	}{
		{1, 1, []int{1}}, {2, 1, []int{2, 1}}, {3, 1, []int{3, 2, 1}},
		{4, 1, []int{4, 3, 2}},                      // too many runs
		{5, 5, []int{5, 4, 3}}, {6, 9, []int{6, 5}}, // too many entries
	} {
		fixture.Must(t, s.add(t.Context(), runOn(step.day, step.entries), bound{runs: 3, entries: 10, entriesOfOneRun: 5}))
		fixture.Same(t, step.left, seq.MapSlice(s.List(t.Context()).Runs, func(r history.Run) int { return r.Started.Day() }))
		fixture.Same(t, 2*len(step.left), len(cluster.List("ConfigMap")))
	}
	wantWarning(t, s.Detail(t.Context(), runOn(6, 9).Run, history.Query{}).Warnings, "has 5 of the 9 entries")
}

func TestADamagedRecordIsNamed(t *testing.T) {
	cluster, s := serve(t)
	damage := func(name string) {
		cluster.Edit("ConfigMap", "prune-review/"+name, func(object *unstructured.Unstructured) {
			fixture.Must(t, unstructured.SetNestedField(object.Object, "AAAA", "binaryData", "items.json.gz"))
		})
	}
	first, second := runOn(1, 1), runOn(2, 1)
	fixture.Must(t, s.Add(t.Context(), first))
	fixture.Must(t, s.Add(t.Context(), second))
	damage("run-" + first.Run.ID + "-0000")
	damage("removed-" + second.Run.ID + "-0000")
	found, warnings := s.Find(t.Context(), history.Query{}, 10)
	fixture.Same(t, 0, len(found))
	wantWarning(t, warnings, "configmap/run-"+first.Run.ID)
	wantWarning(t, warnings, "configmap/removed-"+second.Run.ID)
}

func TestAnUntrustedNamespaceIsNotRead(t *testing.T) {
	cluster, s := serve(t)
	fixture.Must(t, s.Add(t.Context(), runOn(1, 1)))
	cluster.Edit("Namespace", "prune-review", func(object *unstructured.Unstructured) { object.SetLabels(nil) })
	listing := s.List(t.Context())
	fixture.Same(t, 0, len(listing.Runs))
	wantWarning(t, listing.Warnings, "not trusted")
}
