package cli

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	imagev1 "github.com/openshift/api/image/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

// storedTrial is a trial whose blobs are also files, in the folder "store".
type storedTrial struct{ *trial }

func newStoredTrial(t *testing.T) storedTrial {
	t.Helper()
	tr := storedTrial{newTrial(t)}
	for digest, size := range tr.StoredBlobs() {
		tr.put(tr.blobFile(digest), size, 10*sandbox.Day)
	}
	return tr
}

// inStep has the registry's deletions reach the folder.
func (tr storedTrial) inStep() storedTrial {
	tr.server.Hook(func(r sandbox.Request) int {
		if digest, deletes := strings.CutPrefix(r.Path, "/admin/blobs/"); deletes {
			_ = os.Remove(tr.blobFile(digest))
		}
		return 0
	})
	return tr
}

func (tr storedTrial) blobFile(digest string) string {
	parsed, _ := model.ParseDigest(digest)
	return filepath.Join("store", storage.Root, storage.BlobPath(parsed))
}

func (tr storedTrial) put(path string, size int64, age time.Duration) {
	tr.write(path, "")
	if err := errors.Join(os.Truncate(path, size), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
		tr.t.Error(err)
	}
}

func (tr storedTrial) orphan(name string, size int64, age time.Duration) string {
	digest := sandbox.Layer{Name: name}.Digest()
	tr.AddBlob(digest, size)
	tr.put(tr.blobFile(digest), size, age)
	return digest
}

func (tr storedTrial) mount(digest string) {
	tr.put(filepath.Join("store", storage.Root, "repositories", shopAPI, "_layers/sha256", digest[7:], "link"), 71, 0)
}

func (tr storedTrial) wantOrphans(want ...string) {
	tr.t.Helper()
	if got := slices.Sorted(slices.Values(tr.Orphans())); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		tr.t.Errorf("the orphans are %v, want %v", got, want)
	}
}

func TestStorageCountsAndDeletesOrphans(t *testing.T) {
	tr := newStoredTrial(t).inStep()
	tr.orphan("lost", 3000, 2*sandbox.Day)
	recent, mounted := tr.orphan("recent", 200, time.Hour), tr.orphan("mounted", 10, 2*sandbox.Day)
	tr.mount(mounted)
	tr.put(filepath.Join("store", storage.Root, "repositories", shopAPI, "_uploads/id/data"), 5, time.Hour)

	var report struct{ Summary map[string]int64 }
	if err := json.Unmarshal([]byte(tr.run(0, "storage --storage store -o json").out), &report); err != nil {
		t.Fatal(err)
	}
	if s := report.Summary; s["storedBytes"] != tr.StoredBytes() || s["orphanBytes"] != 3210 || s["orphan"] != 3 || s["upload"] != 1 {
		t.Errorf("the summary is %v", s)
	}
	tr.run(0, "storage --storage store").says("Add --confirm to delete 1 orphan older than 1d, and free 3 KiB", "3 orphan, 1 upload").untouched()
	tr.run(0, "storage --storage store --confirm").says("Freed 3 KiB.", "deleted 1 blob(s)", "Journal:")
	tr.wantOrphans(recent, mounted)
	tr.run(0, "storage --storage store --confirm").says("nothing was deleted")
	tr.run(0, "storage --storage store --confirm --orphans-older-than 30m")
	tr.wantOrphans(mounted)
}

func TestStorageSparesWhatAPushComesToNeed(t *testing.T) {
	tr := newStoredTrial(t).inStep()
	mounted := tr.orphan("mounted", 10, 2*sandbox.Day)
	tr.orphan("adopted", 10, 2*sandbox.Day)
	pushed := false
	tr.server.Hook(func(r sandbox.Request) int {
		if isLeaseWrite(r) && !pushed {
			pushed = true
			tr.mount(mounted)
			tr.Push("blog/web:latest", sandbox.Image{Layers: []sandbox.Layer{{Name: "adopted", Size: 10}}})
		}
		return 0
	})
	tr.run(0, "storage --storage store --confirm").says("a push has uploaded or mounted it", "an image has come to record it")
	tr.wantOrphans(mounted)
}

func TestOrphansGoWhilePushesArePaused(t *testing.T) {
	tr := newStoredTrial(t).inStep()
	tr.server.RunOperator(sandbox.RegistrySetup{Replicas: 2})
	tr.orphan("lost", 10, 2*sandbox.Day)
	tr.server.Hook(func(r sandbox.Request) int {
		if deletesBlob(r) {
			tr.wantConfig(true, true)
		}
		return 0
	})
	tr.run(0, "storage --storage store --confirm --pause-pushes").wantConfig(false, false)
	tr.wantOrphans()

	// A run may be killed after its last orphan.
	tr.leavePaused()
	tr.run(0, "storage --storage store --confirm").says("made it writable again").wantConfig(false, false)
}

func TestStorageNeedsEveryImageAsItIsNow(t *testing.T) {
	tr := newStoredTrial(t)
	tr.run(1, "images --storage store --from snapshot.json").says("cannot be specified with --from")
	tr.run(1, "images --storage store --only-namespace shop").says("nor --only-namespace")
	tr.run(1, "explain shop/api --storage store").says("--storage needs --registry")
	tr.run(1, "registry 127.0.0.1:1 --no-cluster --storage pod").says("name a folder, or s3://")
}

func TestStorageNamesADamagedImage(t *testing.T) {
	tr := newStoredTrial(t)
	tr.Workload("CronJob", "billing/settle", sandbox.Ref(shopAPI, tr.a))
	blobs := tr.Blobs(tr.a)
	layer := blobs[len(blobs)-1]
	if err := os.Remove(tr.blobFile(layer)); err != nil {
		t.Fatal(err)
	}
	tr.run(2, "storage --storage store").says(tr.a[7:19], "lacks the layer "+layer[7:19], "shop/api:latest #5", "cronjob/settle in billing", "push the same image")
}

func TestStorageRefusals(t *testing.T) {
	for name, tc := range map[string]struct {
		arrange     func(storedTrial)
		flags, says string
	}{
		"mostly orphans":                {func(tr storedTrial) { tr.orphan("large", 1<<30, 2*sandbox.Day) }, "", "pass --abort-over=95%"},
		"mostly orphans, over a limit":  {func(tr storedTrial) { tr.orphan("large", 1<<30, 2*sandbox.Day) }, "--abort-over=60%", "over half"},
		"mostly orphans that are young": {func(tr storedTrial) { tr.orphan("large", 1<<30, 0) }, "--abort-over=1Mi", "over half"},
		"over a size":                   {func(storedTrial) {}, "--abort-over=5", "over --abort-over=5"},
		"a negative age":                {func(storedTrial) {}, "--orphans-older-than=-1h", "greater than or equal to 0"},
		"another registry's storage": {func(tr storedTrial) {
			tr.History("blog/web:latest", 6)
		}, "", "it lacks 6 of 11 pushed images"},
		"a folder that cannot be read": {func(tr storedTrial) {
			tr.write(filepath.Join("store", storage.Root, "repositories"), "not a folder")
		}, "", "cannot list the storage store"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newStoredTrial(t).inStep()
			tr.orphan("lost", 10, 2*sandbox.Day)
			tc.arrange(tr)
			tr.run(1, "storage --storage store --confirm "+tc.flags).says(tc.says).untouched()
		})
	}
}

func TestALimitAllowsMostlyOrphans(t *testing.T) {
	for _, limit := range []string{"95%", "1Gi"} {
		tr := newStoredTrial(t).inStep()
		tr.orphan("large", 1<<30, 2*sandbox.Day)
		tr.run(0, "storage --storage store --confirm --abort-over="+limit)
		tr.wantOrphans()
	}
}

func TestAnImageWithNoRecordedLayersKeepsEveryOrphan(t *testing.T) {
	tr := newStoredTrial(t).inStep()
	tr.orphan("lost", 10, 2*sandbox.Day)
	bare := tr.orphan("bare manifest", 10, 2*sandbox.Day)
	meta := tr.Meta(bare, sandbox.Day)
	meta.Annotations = map[string]string{"openshift.io/image.managed": "true"}
	tr.Add(&imagev1.Image{ObjectMeta: meta})
	tr.run(1, "storage --storage store --confirm").says(bare + " records no layer").untouched()
}

func TestImagesWithStorageCountsStoredBytes(t *testing.T) {
	tr := newStoredTrial(t).inStep()
	tr.run(0, "images").says("The plan frees about 20 MiB")
	blobs := tr.Blobs(tr.a)
	tr.put(tr.blobFile(blobs[len(blobs)-1]), 1<<20, sandbox.Day)
	tr.run(0, "images --storage store").says("The plan frees 11 MiB")
	tr.run(0, "images --storage store --confirm").says("Freed 11 MiB.").gone(tr.a, tr.b)
}

func TestAnImageStaysUntilItsBlobsAreSeenToBeGone(t *testing.T) {
	tr := newStoredTrial(t)
	stays := tr.Blobs(tr.a)[1]
	tr.server.Hook(func(r sandbox.Request) int {
		digest, deletes := strings.CutPrefix(r.Path, "/admin/blobs/")
		if digest == stays {
			return http.StatusNoContent
		} else if deletes {
			_ = os.Remove(tr.blobFile(digest))
		}
		return 0
	})
	tr.run(1, "images --storage store --confirm").says(stays + ", but it is still stored").gone(tr.b)
	if !tr.HasImage(tr.a) {
		t.Error("the only record of a stored blob is gone")
	}
}
