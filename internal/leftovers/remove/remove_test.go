package remove

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/model"
)

var (
	leftJob    = model.ObjectID{Group: "batch", Kind: "Job", Namespace: "op", Name: "job"}
	leftSecret = model.ObjectID{Kind: "Secret", Namespace: "op", Name: "secret"}
	leftRobot  = model.ObjectID{Kind: "ServiceAccount", Namespace: "op", Name: "robot"}
	released   = model.ObjectID{Kind: "Service", Namespace: "op", Name: "new"}
)

// objectStore is a cluster with three leftovers, of which the job uses the secret.
type objectStore struct {
	mu      sync.Mutex
	objects map[model.ObjectID]model.Object
	backup  string
	stop    context.CancelFunc
	// before runs before each deletion, and may fail it.
	before  func(*objectStore, model.ObjectID) error
	deleted []string
	// The failures of the other calls.
	readErr, backupErr, finalizersErr error
	// polls is how many times an object's finalizers are read before they have run.
	polls int
	wait  time.Duration
}

func (s *objectStore) edit(id model.ObjectID, change func(*model.Object)) {
	object := s.objects[id]
	object.ResourceVersion += "1"
	change(&object)
	s.objects[id] = object
}

func (s *objectStore) read(context.Context) (model.LiveObjects, error) {
	live := model.LiveObjects{Objects: maps.Clone(s.objects), Absent: map[model.ObjectID]bool{}}
	for _, id := range []model.ObjectID{leftJob, leftSecret, leftRobot, released} {
		_, found := s.objects[id]
		live.Absent[id] = !found
	}
	return live, s.readErr
}

func (s *objectStore) Backup(_ context.Context, o model.Object) ([]byte, error) {
	return fmt.Appendf(nil, "%s@%s\n", o.Name, o.ResourceVersion), s.backupErr
}

func (s *objectStore) Delete(ctx context.Context, o model.Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, _ := os.ReadFile(s.backup)
	if wanted, _ := s.Backup(ctx, o); !strings.Contains(string(saved), string(wanted)) {
		return errors.New("this version is not in the backup")
	}
	if err := s.before(s, o.ObjectID); err != nil {
		return err
	}
	switch now, found := s.objects[o.ObjectID]; {
	case ctx.Err() != nil:
		return ctx.Err()
	case !found:
		return model.ErrNotFound
	case now.UID != o.UID || now.ResourceVersion != o.ResourceVersion:
		return model.ErrConflict
	case len(now.Finalizers) == 0:
		delete(s.objects, o.ObjectID)
		s.deleted = append(s.deleted, o.Name)
	}
	return nil
}

func (s *objectStore) Finalizers(ctx context.Context, o model.Object) ([]string, error) {
	if s.polls--; s.polls == 0 {
		delete(s.objects, o.ObjectID)
	}
	return s.objects[o.ObjectID].Finalizers, errors.Join(ctx.Err(), s.finalizersErr)
}

func (s *objectStore) run(t *testing.T) (model.Result, error) {
	t.Helper()
	s.objects = map[model.ObjectID]model.Object{}
	for _, id := range []model.ObjectID{leftJob, leftSecret, leftRobot, released} {
		s.edit(id, func(o *model.Object) { o.ObjectID, o.UID = id, id.Name })
	}
	s.edit(leftJob, func(o *model.Object) { o.Links = []model.Link{{To: leftSecret}} })
	diff, err := leftovers.Compare(leftovers.Sides{Old: slices.Collect(maps.Values(s.objects)), New: []model.Object{s.objects[released]}})
	if err != nil {
		t.Fatal(err)
	}
	live, _ := s.read(t.Context())
	plan, err := diff.Review(&live).Approve()
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s.stop = stop
	return Run(ctx, Job{Plan: plan, Cluster: s, Read: s.read, Backup: s.backup, Wait: s.wait, Emit: func(model.Event) {}})
}

func TestRun(t *testing.T) {
	type hook = func(*objectStore, model.ObjectID) error
	onJob := func(change func(*model.Object)) hook {
		done := false
		return func(s *objectStore, _ model.ObjectID) error {
			if !done {
				s.edit(leftJob, change)
			}
			done = true
			return nil
		}
	}
	for name, c := range map[string]struct {
		before  hook
		deleted string
		spared  int
		failure string
	}{
		"an edit is backed up and retried": {before: onJob(func(*model.Object) {}), deleted: "job secret robot"},
		"a replaced object is spared":      {before: onJob(func(o *model.Object) { o.UID = "other" }), deleted: "robot", spared: 2},
		"a new marker spares":              {before: onJob(func(o *model.Object) { o.Labels = map[string]string{"helm.sh/resource-policy": "keep"} }), deleted: "robot", spared: 2},
		"a finalizer is named":             {before: onJob(func(o *model.Object) { o.Finalizers = []string{"acme.example/x"} }), deleted: "robot", spared: 1, failure: "acme.example/x"},
		"endless edits are given up": {
			before:  func(s *objectStore, _ model.ObjectID) error { s.edit(leftJob, func(*model.Object) {}); return nil },
			deleted: "robot", spared: 1, failure: "changed since",
		},
		"a refusal fails the run": {
			before: func(_ *objectStore, id model.ObjectID) error {
				return map[model.ObjectID]error{leftSecret: model.ErrForbidden}[id]
			},
			deleted: "job robot", failure: "forbidden",
		},
		"a rollback stops the run": {
			before:  func(s *objectStore, _ model.ObjectID) error { delete(s.objects, released); return model.ErrConflict },
			failure: "deletion is refused",
		},
		"an object that its owner took along is no failure": {
			before:  func(s *objectStore, _ model.ObjectID) error { delete(s.objects, leftJob); return nil },
			deleted: "secret robot",
		},
		"a conflict may empty the plan": {
			before: func(s *objectStore, _ model.ObjectID) error {
				for _, id := range []model.ObjectID{leftJob, leftRobot} {
					s.edit(id, func(o *model.Object) { o.UID = "other" })
				}
				return nil
			},
			spared: 3,
		},
		"a failed reading stops the run": {
			before:  func(s *objectStore, _ model.ObjectID) error { s.readErr = errors.New("down"); return model.ErrConflict },
			failure: "cannot read the cluster again: down",
		},
		"an object that cannot be backed up stops the run": {
			before: func(s *objectStore, _ model.ObjectID) error {
				s.backupErr = errors.New("down")
				return model.ErrConflict
			},
			failure: "so the deletion stops: down",
		},
		"an object that may not be gone keeps what it uses": {
			before:  func(s *objectStore, _ model.ObjectID) error { s.finalizersErr = errors.New("down"); return nil },
			deleted: "job robot", spared: 1, failure: "2 of 3 leftovers could not be deleted",
		},
		"an interrupt ends after the stage": {before: func(s *objectStore, _ model.ObjectID) error { s.stop(); return nil }, deleted: "job", failure: "canceled"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &objectStore{before: c.before, backup: filepath.Join(t.TempDir(), "state", "backup.yaml")}
			result, err := s.run(t)
			if (err != nil) != (c.failure != "") || errors.Is(err, context.Canceled) && len(result.Failed) > 0 {
				t.Errorf("got error %v, with the failures %v", err, result.Failed)
			}
			for _, event := range result.Failed {
				err = errors.Join(err, event.Err)
			}
			if err != nil && !strings.Contains(err.Error(), c.failure) {
				t.Errorf("got error %v, want %q", err, c.failure)
			}
			if diff := cmp.Diff(c.deleted, strings.Join(s.deleted, " ")) + cmp.Diff(c.spared, len(result.Spared)); diff != "" {
				t.Error(diff)
			}
			for path, mode := range map[string]os.FileMode{result.Journal: 0o600, filepath.Dir(result.Journal): 0o700} {
				if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != mode {
					t.Errorf("%s: %v, %v", path, info, err)
				}
			}
		})
	}
}

func TestRunNeverOverwritesABackup(t *testing.T) {
	s := &objectStore{backup: filepath.Join(t.TempDir(), "backup.yaml")}
	if err := os.WriteFile(s.backup, []byte("earlier"), 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := s.run(t)
	if kept, _ := os.ReadFile(s.backup); result.Journal != "" || !errors.Is(err, os.ErrExist) || len(s.deleted) > 0 || string(kept) != "earlier" {
		t.Errorf("error %v, deleted %v, backup %q", err, s.deleted, kept)
	}
}

func TestRunReadsAgainAfterASlowStage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &objectStore{backup: filepath.Join(t.TempDir(), "backup.yaml"), before: func(s *objectStore, _ model.ObjectID) error {
			time.Sleep(time.Minute)
			s.edit(released, func(o *model.Object) { o.Links = []model.Link{{To: leftRobot}} })
			return nil
		}}
		if result, err := s.run(t); err != nil || len(result.Spared) != 1 || !slices.Equal(s.deleted, []string{"job", "secret"}) {
			t.Errorf("deleted %v, spared %v, error %v", s.deleted, result.Spared, err)
		}
	})
}

func TestRunWaitsForFinalizers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &objectStore{backup: filepath.Join(t.TempDir(), "backup.yaml"), polls: 4, wait: time.Minute}
		s.before = func(s *objectStore, id model.ObjectID) error {
			if job := s.objects[leftJob]; id == leftJob {
				job.Finalizers = []string{"acme.example/x"}
				s.objects[leftJob] = job
			}
			return nil
		}
		if _, err := s.run(t); err != nil || !slices.Equal(s.deleted, []string{"secret", "robot"}) {
			t.Errorf("deleted %v, error %v", s.deleted, err)
		}
	})
}

func TestTheBackupHasEachVersionOnceInTheOrderOfCreation(t *testing.T) {
	s := &objectStore{backup: filepath.Join(t.TempDir(), "backup.yaml"), before: func(s *objectStore, _ model.ObjectID) error {
		if s.objects[leftJob].ResourceVersion == "11" {
			s.edit(leftJob, func(*model.Object) {})
		}
		return nil
	}}
	_, err := s.run(t)
	if saved, _ := os.ReadFile(s.backup); err != nil || string(saved) != backupHeader+"robot@1\nsecret@1\njob@11\njob@111\n" {
		t.Errorf("error %v, backup:\n%s", err, saved)
	}
}

func TestOnlyAConflictIsTriedAgain(t *testing.T) {
	requests := map[model.ObjectID]int{}
	s := &objectStore{backup: filepath.Join(t.TempDir(), "backup.yaml"), before: func(_ *objectStore, id model.ObjectID) error {
		requests[id]++
		return model.ErrForbidden
	}}
	if _, err := s.run(t); err == nil || requests[leftJob] != 1 {
		t.Errorf("requests %v, error %v", requests, err)
	}
}

func TestABackupFolderThatCannotBeMadeIsNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := &objectStore{backup: filepath.Join(file, "backup.yaml")}
	if _, err := s.run(t); !errors.Is(err, ErrBackup) || !strings.Contains(err.Error(), "mkdir "+file) {
		t.Errorf("got %v", err)
	}
}
