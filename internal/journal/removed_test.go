package journal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

func TestReadRemoved(t *testing.T) {
	newest, older := model.DigestOf([]byte("newest")), model.DigestOf([]byte("older"))
	removal := model.Removal{Stream: model.StreamName{Namespace: "shop", Name: "api"}, Tags: []model.TagRemoval{
		{Before: model.Tag{Name: "v1", Revisions: []model.Revision{{Digest: newest}, {Digest: older}}}, Removed: []int{0, 1}},
	}}
	write := func(cluster model.Cluster, age time.Duration) string {
		path := filepath.Join(t.TempDir(), "journal.jsonl")
		w, err := Open(path, cluster)
		if err != nil {
			t.Fatal(err)
		}
		w.Append(Record{Step: StepRemove, Removal: &removal})
		w.Append(Record{Step: StepPutBack, Removal: &removal})
		w.Append(Record{Step: StepRemove})
		w.Append(Record{Step: StepBlob, Digest: older})
		if err := errors.Join(w.Err(), w.Close(), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
		return path
	}
	paths := []string{"", t.TempDir(), write(model.Cluster{Server: "https://other.test"}, 0), write(testCluster, 2*removedTagsMemory), write(testCluster, 0)}
	got := RemovedRevisions(paths, testCluster)
	if len(got) != 2 || got[0].Digest != newest || !got[0].Newest || got[1].Newest || got[0].Tag != "v1" || got[0].AsOf.IsZero() {
		t.Errorf("got %+v", got)
	}
}
