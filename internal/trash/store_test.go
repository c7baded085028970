package trash

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var writeSample = flag.String("write-sample", "", "write the sample of a new format version to this file")

var trashedAt = time.Date(2026, 12, 25, 3, 0, 0, 0, time.UTC)

func serve(t testing.TB, cluster *sandbox.Cluster) (Store, *kube.Client) {
	t.Helper()
	server, err := cluster.Start(sandbox.Options{})
	check(t, err)
	t.Cleanup(server.Close)
	config := kube.Config{Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	check(t, server.WriteKubeconfig(config.Kubeconfig, server.Token))
	client, err := kube.Connect(config)
	check(t, err)
	store := Store{Namespace: state.In(client, "")}
	check(t, store.Namespace.Ensure(context.Background()))
	return store, client
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// removedTags returns the entries of whole tags, a hundred to a stream.
func removedTags(tags, revisions int) (entries []model.TrashEntry) {
	for i := range tags {
		stream := model.StreamName{Namespace: "shop", Name: fmt.Sprint("app-", i/100)}
		tag := &model.Tag{Name: fmt.Sprint("commit-", i)}
		for position := range revisions {
			digest := model.DigestOf(fmt.Append(nil, i, " ", position))
			tag.Revisions = append(tag.Revisions, model.Revision{Digest: digest, Created: trashedAt.Add(-time.Duration(i+position) * time.Minute), Source: "registry.test/" + stream.String() + "@", Generation: 1})
			entries = append(entries, model.TrashEntry{
				Stream: stream, UID: "uid-" + stream.Name, Before: tag, Position: position, Digest: digest,
				User: "alice", Reason: "tag removed", Trashed: trashedAt, Until: trashedAt.AddDate(0, 0, 7),
			})
		}
	}
	return entries
}

func add(t testing.TB, store Store, entries []model.TrashEntry) {
	t.Helper()
	check(t, store.Add(context.Background(), Observed{}, entries, func(model.TrashShard) {}))
}

func read(t testing.TB, store Store) (entries []model.TrashEntry) {
	t.Helper()
	var snapshot model.Snapshot
	check(t, store.Read(context.Background(), &snapshot))
	if len(snapshot.Warnings) > 0 {
		t.Fatal(snapshot.Warnings)
	}
	for _, shard := range snapshot.State.Trash {
		entries = append(entries, shard.Entries...)
	}
	return entries
}

// largestObject returns the size of the largest object in the state namespace, and their number.
func largestObject(t testing.TB, cluster *sandbox.Cluster) (largest, count int) {
	for _, kind := range []string{"ConfigMap", "ImageStream", "ReplicaSet"} {
		for _, object := range cluster.List(kind) {
			if object.GetNamespace() == state.DefaultNamespace {
				data, err := json.Marshal(object)
				check(t, err)
				largest, count = max(largest, len(data)), count+1
			}
		}
	}
	return largest, count
}

var sameDigest = cmp.Comparer(func(a, b model.Digest) bool { return a == b })

func TestALongHistoryIsSplitAmongShards(t *testing.T) {
	cluster := sandbox.New(time.Now())
	store, _ := serve(t, cluster)
	entries := removedTags(1, state.MaxHeldImages+1)
	add(t, store, entries)
	got := read(t, store)
	if last := len(entries) - 1; len(got) != len(entries) || !cmp.Equal(got[last], entries[last], sameDigest) {
		t.Errorf("%d of %d entries came back, or the last has changed", len(got), len(entries))
	}
	if largest, count := largestObject(t, cluster); largest > 1<<20 || count != 6 {
		t.Errorf("there are %d objects, of up to %d bytes", count, largest)
	}
}

func TestTheSampleOfEachVersionOpens(t *testing.T) {
	want := removedTags(2, 2)
	want[0].Before.Spec = &model.SpecTag{Kind: model.FromDockerImage, From: "quay.example/base:1", Document: json.RawMessage(`{"name":"commit-0"}`)}
	want[3].Deleting = true
	want = append(want, model.TrashEntry{Digest: model.DigestOf([]byte("untagged")), User: "alice", Trashed: trashedAt, Until: trashedAt.AddDate(0, 0, 7)})
	if *writeSample != "" {
		cluster := sandbox.New(trashedAt)
		store, _ := serve(t, cluster)
		add(t, store, want)
		var sample []byte
		for _, kind := range []string{"ConfigMap", "ImageStream", "ReplicaSet"} {
			data, err := json.MarshalIndent(cluster.Get(kind, "prune-review/trash-00000001-0000"), "", "  ")
			check(t, err)
			sample = fmt.Appendf(sample, "---\n%s\n", data)
		}
		check(t, os.WriteFile(*writeSample, sample, 0o644))
	}
	sample, err := os.ReadFile("testdata/trash-v1.yaml")
	check(t, err)
	cluster := sandbox.New(time.Now())
	store, client := serve(t, cluster)
	cluster.AddYAML(string(sample))
	if diff := cmp.Diff(want, read(t, store), sameDigest); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	snapshot, err := client.Load(t.Context(), kube.Scan{WorkloadsOnly: true})
	check(t, err)
	check(t, store.Read(t.Context(), snapshot))
	seen := Observe(snapshot)
	if listed, held := seen.listed["trash-00000001-0000"], seen.held["trash-00000001-0000"]; len(listed) != len(want) || len(held) != len(want) {
		t.Errorf("it lists %d images and holds %d", len(listed), len(held))
	}
}

func TestARecordThatNoRunCouldHaveWrittenIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*item){
		"a position past the history": func(it *item) { it.Entries[1].Position = 2 },
		"a negative position":         func(it *item) { it.Entries[0].Position = -1 },
		"a position twice":            func(it *item) { it.Entries[1] = it.Entries[0] },
		"another image":               func(it *item) { it.Entries[0].Digest = it.Entries[1].Digest },
		"no expiry":                   func(it *item) { it.Entries[0].Until = time.Time{} },
	} {
		items := itemsOf(removedTags(1, 2))
		spoil(&items[0])
		if _, err := entriesOf(items); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

// BenchmarkLargeTrash writes and reviews 100,000 trashed revisions. The sandbox runs in the same process.
func BenchmarkLargeTrash(b *testing.B) {
	entries, cluster := removedTags(100_000, 1), sandbox.New(time.Now())
	store, _ := serve(b, cluster)
	started := time.Now()
	add(b, store, entries)
	wrote := time.Since(started)
	snapshot := &model.Snapshot{Taken: trashedAt}
	for i, entry := range entries {
		blob := snapshot.Blobs.Add(model.Blob{Digest: model.DigestOf(fmt.Append(nil, i)), Size: 1 << 20})
		snapshot.Images = append(snapshot.Images, model.Image{Digest: entry.Digest, Origin: entry.Stream, Managed: true, Blobs: []model.BlobID{blob}})
		if i%100 == 0 {
			snapshot.Streams = append(snapshot.Streams, model.Stream{Name: entry.Stream, UID: entry.UID})
		}
	}
	for b.Loop() {
		check(b, store.Read(b.Context(), snapshot))
		if items := prune.New(snapshot, model.DefaultPolicy()).Trash(); len(items) != len(entries) || len(prune.NeededInTrash(snapshot, model.DefaultPolicy())) > 0 {
			b.Fatalf("the review has %d entries, or needs some", len(items))
		}
	}
	largest, count := largestObject(b, cluster)
	b.ReportMetric(wrote.Seconds(), "s-to-write")
	b.ReportMetric(float64(count), "objects")
	b.ReportMetric(float64(largest>>10), "KiB-largest")
}
