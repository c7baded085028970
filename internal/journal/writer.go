package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/model"
)

// Writer records a run, one JSON object a line. It is safe for concurrent use.
// After its first error it writes nothing more, and the run stops.
type Writer struct {
	mu       sync.Mutex
	file     *os.File
	written  int
	err      error
	lastStep Step
	// reasons may be nil.
	reasons history.Reasons
	outcome Outcome

	syncing sync.Mutex
	synced  int
}

// ErrCannotStart is in every error of Open.
var ErrCannotStart = errors.New("cannot start the journal, so nothing was deleted")

// Open starts a run's record, after the earlier runs in that file. With no path,
// it makes a new file in the state folder.
func Open(path string, cluster model.Cluster) (*Writer, error) {
	w, err := start(path, cluster)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCannotStart, err)
	}
	return w, nil
}

func start(path string, cluster model.Cluster) (w *Writer, err error) {
	if path == "" {
		path, err = folders.NewStateFile(cluster, Extension)
		if err != nil {
			return nil, err
		}
	}
	w, err = openToAppend(path, cluster)
	if err != nil {
		return nil, err
	}
	w.outcome.Run = history.NewRun(cluster, time.Now())
	return w, w.Commit(Record{APIVersion: model.APIVersion, Kind: journalKind, Step: stepStart, Time: w.outcome.Started, Cluster: cluster})
}

func openToAppend(path string, cluster model.Cluster) (*Writer, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case isCompressed(path):
		return nil, fmt.Errorf("%s is compressed, so nothing can be added to it", path)
	case info.Size() > 0:
		if err := prepareAppend(path, cluster); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return &Writer{file: file}, err
}

// prepareAppend makes sure that the file is this cluster's journal, and cuts off
// what follows its last whole record. That needs no free space, as a copy would.
func prepareAppend(path string, cluster model.Cluster) error {
	log, err := readLog(path)
	switch {
	case err != nil:
		return err
	case log.length == 0:
		return os.Truncate(path, 0)
	case log.Cluster.Server != cluster.Server:
		return fmt.Errorf("%s is the journal of another cluster, %s", path, log.Cluster.Server)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt([]byte("\n"), int64(log.length))
	return errors.Join(err, file.Truncate(int64(log.length)+1), file.Close())
}

// Path returns the file's absolute path.
func (w *Writer) Path() string { return w.file.Name() }

// Close releases the file.
func (w *Writer) Close() error { return w.file.Close() }

// Err returns the first error.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// Append writes a line that survives the process, though not a power cut.
// A nil Writer, as a run has that only puts back, writes nothing.
func (w *Writer) Append(r Record) {
	if w == nil {
		return
	}
	if r.Step == StepRemove && wellFormed(r.Removal) {
		r.Why = w.foldedReasons(*r.Removal)
	}
	line, err := json.Marshal(r)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil && w.err == nil {
		_, err = w.file.Write(append(line, '\n'))
		w.written++
		w.lastStep = r.Step
	}
	if r.Step == StepRemove {
		w.outcome.Removals++
	}
	w.recordError(err)
}

// Commit writes a line to the disk itself. Lines that wait share one sync.
func (w *Writer) Commit(r Record) error {
	w.Append(r)
	return w.Sync()
}

// Sync writes the lines so far to the disk itself.
func (w *Writer) Sync() error {
	mine := w.linesWritten()
	w.syncing.Lock()
	defer w.syncing.Unlock()
	if w.synced < mine {
		w.synced = w.linesWritten()
		err := w.file.Sync()
		w.mu.Lock()
		w.recordError(err)
		w.mu.Unlock()
	}
	return w.Err()
}

func (w *Writer) linesWritten() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.written
}

func (w *Writer) recordError(err error) {
	if w.err == nil && err != nil {
		w.err = fmt.Errorf("cannot write the journal: %w", err)
	}
}

// Finish records that no earlier removal is waiting to be put back.
func (w *Writer) Finish() error { return w.Commit(Record{Step: stepEnd, Time: time.Now().UTC()}) }
