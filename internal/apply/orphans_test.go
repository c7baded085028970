package apply

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// review lists and compares, and lets pushes go on while a person reads.
func (w *orphanWorld) review(ctx context.Context, path string) (job Job, orphans Orphans, err error) {
	listing, err := storage.List(ctx, w, func(model.KindStatus) {})
	if err != nil {
		return job, orphans, err
	}
	w.act()
	snapshot := w.snapshot()
	if err := listing.Match(ctx, snapshot); err != nil {
		return job, orphans, err
	}
	comparison := storage.Compare(listing, prune.New(snapshot, model.Policy{}), storage.DefaultOrphanAge)
	if len(comparison.Damaged) > 0 {
		w.violate("%s is whole, but counts as damaged", comparison.Damaged[0].Subject())
	}
	orphans = Orphans{Blobs: storage.Choice{Comparison: comparison}.Blobs(), Cutoff: comparison.Cutoff()}
	w.approved = map[model.Digest]bool{}
	for _, blob := range orphans.Blobs {
		w.approved[blob.Digest] = true
		w.act()
	}
	job = Job{
		Snapshot: snapshot, Cluster: w, Registry: w, Storage: w, Emit: func(model.Event) {},
		Tuning: Tuning{Workers: 1, Retry: retry.Schedule{Attempts: 2, Patience: time.Hour}, Batch: 1 + w.rand.IntN(4), Stale: time.Duration(w.rand.IntN(2)) * time.Hour},
	}
	job.Journal, err = journal.Open(path, testCluster)
	return job, orphans, err
}

func simulateOrphans(ctx context.Context, seed uint64, path string, b bug) (deleted int, violation error) {
	w := newOrphanWorld(seed, b)
	job, orphans, err := w.review(ctx, path)
	if err != nil {
		return 0, w.violation
	}
	if w.oneIn(3) {
		job.PausePushes = w.pause
	}
	result, err := DeleteOrphans(ctx, job, orphans)
	told := fmt.Sprint(result.Failed)
	for _, image := range w.images {
		switch _, whole := w.stored[image.layer]; {
		case whole:
		case w.paused:
			w.violate("%s broke while pushes were paused", image.digest.Short())
		case err == nil || !w.lookFailed && !strings.Contains(told, image.digest.Short()+" may be broken"):
			w.violate("%s broke unreported", image.digest.Short())
		}
	}
	if result.Counts.Bytes > w.freed || err == nil && result.Counts.Bytes != w.freed {
		w.violate("the run says that it freed %d bytes, and it freed %d", result.Counts.Bytes, w.freed)
	}
	for _, blob := range orphans.Blobs {
		_, stays := w.stored[blob.Digest]
		needed := slices.ContainsFunc(w.images, func(image orphanImage) bool { return image.layer == blob.Digest })
		if stays && err == nil && !needed && !slices.ContainsFunc(result.Spared, func(e model.Event) bool { return e.Digest == blob.Digest }) {
			w.violate("the run left %s, and did not say why", blob.Digest.Short())
		}
	}
	return result.Counts.Blobs, errors.Join(w.violation, job.Journal.Close(), os.Remove(path))
}

func TestOrphanSimulation(t *testing.T) {
	path, deleted := filepath.Join(t.TempDir(), "run.jsonl"), 0
	for seed := range *seeds {
		count, violation := simulateOrphans(t.Context(), seed, path, "")
		if violation != nil {
			t.Fatalf("seed %d: %v", seed, violation)
		}
		deleted += count
	}
	if deleted < int(*seeds) {
		t.Errorf("only %d orphans were deleted, too few for the invariant to mean anything", deleted)
	}
}

func TestOrphanSimulationFindsBugs(t *testing.T) {
	for _, b := range []bug{noCatchUp, deafWatch, noLastLook, staleLinks, linklessBlobs, hiddenGap, ignoredPause, blindStorage} {
		t.Run(string(b), func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "run.jsonl")
			for seed := range uint64(2000) {
				if _, violation := simulateOrphans(t.Context(), seed, path, b); violation != nil {
					t.Logf("seed %d: %v", seed, violation)
					return
				}
			}
			t.Error("no seed found the bug")
		})
	}
}

func quietOrphans(t *testing.T, path string) (*orphanWorld, Job, Orphans) {
	t.Helper()
	w := newOrphanWorld(1, "")
	w.faults, w.bustle = 0, 0
	for range 10 {
		w.store(time.Now().Add(-48 * time.Hour))
	}
	unfinished, err := journal.Unfinished([]string{path}, testCluster)
	if err != nil {
		t.Fatal(err)
	}
	job, orphans, err := w.review(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = job.Journal.Close() })
	job.Unfinished, job.Batch = unfinished, minStayedToStop
	return w, job, orphans
}

// killedAfter returns the path of a journal that ends with the record.
func killedAfter(t *testing.T, record journal.Record) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "killed.jsonl")
	killed, err := journal.Open(path, testCluster)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(killed.Commit(record), killed.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOrphansLeaveRemovalsToBeRecovered(t *testing.T) {
	removal := &model.Removal{Stream: model.StreamName{Namespace: "a", Name: "b"}}
	for name, tc := range map[string]struct {
		record     journal.Record
		unfinished int
	}{
		"a removal stays unfinished": {journal.Record{Step: journal.StepRemove, Removal: removal}, 1},
		"a blob is done with":        {journal.Record{Step: journal.StepBlob, Digest: model.DigestOf(nil)}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			path := killedAfter(t, tc.record)
			_, job, orphans := quietOrphans(t, path)
			if _, err := DeleteOrphans(t.Context(), job, orphans); err != nil {
				t.Fatal(err)
			}
			if logs, err := journal.Unfinished([]string{path}, testCluster); err != nil || len(logs) != tc.unfinished {
				t.Errorf("%d journals are unfinished, want %d; error: %v", len(logs), tc.unfinished, err)
			}
		})
	}
}

func TestOrphansLeaveAnotherJournalToBeRecovered(t *testing.T) {
	path := killedAfter(t, journal.Record{Step: journal.StepRemove, Removal: &model.Removal{}})
	_, job, orphans := quietOrphans(t, filepath.Join(t.TempDir(), "run.jsonl"))
	var err error
	if job.Unfinished, err = journal.Unfinished([]string{path}, testCluster); err != nil {
		t.Fatal(err)
	}
	if _, err := DeleteOrphans(t.Context(), job, orphans); err != nil {
		t.Fatal(err)
	}
	if logs, err := journal.Unfinished([]string{path}, testCluster); err != nil || len(logs) != 1 {
		t.Errorf("%d journals are unfinished, want 1; error: %v", len(logs), err)
	}
}

func TestNoOrphanGoesUnlessTheRegistryIsReady(t *testing.T) {
	for name, refuse := range map[string]func(*Job){
		"it refuses the check":    func(job *Job) { job.Registry = refusingRegistry{job.Registry} },
		"pushes cannot be paused": func(job *Job) { job.PausePushes = func(context.Context) error { return errors.New("no operator") } },
	} {
		w, job, orphans := quietOrphans(t, filepath.Join(t.TempDir(), "run.jsonl"))
		refuse(&job)
		if _, err := DeleteOrphans(t.Context(), job, orphans); err == nil || len(w.confirmed) > 0 {
			t.Errorf("%s: it deleted %d blobs; error: %v", name, len(w.confirmed), err)
		}
	}
}

func TestAnOrphanThatComesIntoUseDuringTheRunIsSpared(t *testing.T) {
	for name, c := range map[string]struct {
		stale time.Duration
		need  func(*orphanWorld, model.Digest)
	}{
		"a mount, which only a new listing shows": {0, func(w *orphanWorld, blob model.Digest) { w.linked[blob] = time.Now() }},
		"an Image, which the watch shows": {time.Hour, func(w *orphanWorld, blob model.Digest) {
			w.register(orphanImage{digest: w.store(time.Now()), layer: blob})
		}},
	} {
		w, job, orphans := quietOrphans(t, filepath.Join(t.TempDir(), "run.jsonl"))
		last := orphans.Blobs[len(orphans.Blobs)-1].Digest
		need := once(func() { c.need(w, last) })
		job.Stale, job.Emit = c.stale, func(event model.Event) {
			if event.Kind == model.Deleted {
				_ = need()
			}
		}
		result, err := DeleteOrphans(t.Context(), job, orphans)
		if err != nil || w.confirmed[last] || len(result.Spared) != 1 || result.Spared[0].Digest != last {
			t.Errorf("%s: it spared %v; error: %v", name, result.Spared, err)
		}
	}
}

func TestOrphansStopWhenTheStorageIsACopy(t *testing.T) {
	w, job, orphans := quietOrphans(t, filepath.Join(t.TempDir(), "run.jsonl"))
	var copied []storage.File
	for digest, at := range w.stored {
		copied = append(copied, storage.File{Path: storage.BlobPath(digest), Size: orphanSize, Modified: at})
	}
	job.Storage = storage.Files(func() ([]storage.File, error) { return copied, nil })
	_, err := DeleteOrphans(t.Context(), job, orphans)
	if !strings.Contains(fmt.Sprint(err), "if that is a copy") || len(w.confirmed) != job.Batch {
		t.Errorf("it deleted %d blobs, want one batch; error: %v", len(w.confirmed), err)
	}
}

// takenLock is lost to another run after some deletions.
type takenLock struct {
	world *orphanWorld
	after int
}

func (l takenLock) Hold(context.Context) (int, error) {
	if len(l.world.confirmed) >= l.after {
		return 0, errors.New("another run took the Lease")
	}
	return 1, nil
}

func TestOrphansStopWhenTheLockIsLost(t *testing.T) {
	w, job, orphans := quietOrphans(t, filepath.Join(t.TempDir(), "run.jsonl"))
	job.Lock = takenLock{w, 1}
	if _, err := DeleteOrphans(t.Context(), job, orphans); err == nil || len(w.confirmed) != 1 {
		t.Errorf("it deleted %d blobs, want 1; error: %v", len(w.confirmed), err)
	}
}

func TestOrphansEndNoJournalWithoutTheLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	w, job, orphans := quietOrphans(t, path)
	job.Lock = takenLock{w, len(orphans.Blobs)}
	_, err := DeleteOrphans(t.Context(), job, orphans)
	if written, _ := os.ReadFile(path); err == nil || len(w.confirmed) != len(orphans.Blobs) || endLines(written) > 0 {
		t.Errorf("it ended with %v, and the journal is:\n%s", err, written)
	}
}
