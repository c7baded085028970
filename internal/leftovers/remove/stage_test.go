package remove

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/prune-review/prune-review/model"
)

// oneStage is a plan of one stage, and a cluster whose deletions wait to be released.
type oneStage struct {
	objects []model.Object
	gone    bool // at the next reading
	release chan struct{}
	sent    atomic.Int32
}

func (s *oneStage) Pending() [][]model.Object {
	if len(s.objects) == 0 {
		return nil
	}
	return [][]model.Object{s.objects}
}

func (s *oneStage) Narrow(model.LiveObjects) ([]model.Event, error) {
	if s.gone {
		s.objects = nil
	}
	return nil, nil
}

func (s *oneStage) Finish(deleted, stayed []model.ObjectID) []model.Event {
	s.objects = s.objects[len(deleted)+len(stayed):]
	return nil
}

func (*oneStage) Backup(context.Context, model.Object) ([]byte, error)       { return []byte("-"), nil }
func (*oneStage) Finalizers(context.Context, model.Object) ([]string, error) { return nil, nil }

func (s *oneStage) Delete(context.Context, model.Object) error {
	s.sent.Add(1)
	<-s.release
	return nil
}

func (s *oneStage) job(t *testing.T, emit func(model.Event)) Job {
	read := func(context.Context) (model.LiveObjects, error) { return model.LiveObjects{}, nil }
	return Job{Plan: s, Cluster: s, Read: read, Backup: filepath.Join(t.TempDir(), "backup.yaml"), Emit: emit}
}

func TestAnInterruptSendsNoFurtherDeletion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &oneStage{release: make(chan struct{})}
		for i := range 3 * parallelWrites {
			s.objects = append(s.objects, model.Object{ObjectID: model.ObjectID{Name: fmt.Sprint(i)}})
		}
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			synctest.Wait()
			interrupt()
			close(s.release)
		}()
		result, err := Run(ctx, s.job(t, func(model.Event) {}))
		if !errors.Is(err, context.Canceled) || s.sent.Load() != parallelWrites || len(result.Failed) > 0 {
			t.Errorf("sent %d, failed %v, error %v", s.sent.Load(), result.Failed, err)
		}
	})
}

func TestWithNothingToDeleteNothingIsWritten(t *testing.T) {
	if _, err := Run(t.Context(), new(oneStage).job(t, func(event model.Event) { t.Errorf("an empty plan reported %v", event) })); err != nil {
		t.Error(err)
	}
	job := (&oneStage{objects: make([]model.Object, 1), gone: true}).job(t, func(model.Event) {})
	result, err := Run(t.Context(), job)
	if _, statErr := os.Stat(job.Backup); err != nil || result.Journal != "" || statErr == nil {
		t.Errorf("error %v, backup %q", err, result.Journal)
	}
}

func TestABackupThatIsNotOnDiskIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a pipe that cannot be synced")
	}
	reader, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	folder, err := os.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = errors.Join(reader.Close(), pipe.Close(), folder.Close()) }()
	for name, file := range map[string]*os.File{"write": folder, "sync": pipe} {
		backup := newBackupFile("")
		backup.file = file
		if err := backup.save(t.Context(), new(oneStage), make([]model.Object, 1)); !errors.Is(err, ErrBackup) {
			t.Errorf("a failed %s gave %v", name, err)
		}
	}
}
