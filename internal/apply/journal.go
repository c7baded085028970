package apply

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/prune-review/prune-review/model"
)

const journalKind = "Journal"

// journalStep says what a line of a journal is.
type journalStep string

const (
	stepStart        journalStep = "start"
	stepRemove       journalStep = "remove"
	stepPutBack      journalStep = "put-back"
	stepLayerLink    journalStep = "layer-link"
	stepManifestLink journalStep = "manifest-link"
	stepBlob         journalStep = "blob"
	stepImage        journalStep = "image"
	stepSpared       journalStep = "spared"
	stepFailed       journalStep = "failed"
	stepEnd          journalStep = "end"
)

// record is one line of a journal. It is written before its request is sent, so
// it says what may have happened.
type record struct {
	APIVersion string           `json:"apiVersion,omitempty"`
	Kind       string           `json:"kind,omitempty"`
	Step       journalStep      `json:"step"`
	Time       time.Time        `json:"time,omitzero"`
	Cluster    model.Cluster    `json:"cluster,omitzero"`
	Removal    *model.Removal   `json:"removal,omitempty"`
	Stream     model.StreamName `json:"stream,omitzero"`
	Digest     model.Digest     `json:"digest,omitzero"`
	Subject    string           `json:"subject,omitempty"`
	Cause      string           `json:"cause,omitempty"`
}

// Journal records a run, one JSON object a line. It is safe for concurrent use.
// After its first error it writes nothing more, and the run stops.
type Journal struct {
	mu      sync.Mutex
	file    *os.File
	written int
	err     error

	syncing sync.Mutex
	synced  int
}

// OpenJournal starts a run's record, after the earlier runs in that file.
func OpenJournal(path string, cluster model.Cluster) (*Journal, error) {
	j, err := openJournal(path, cluster)
	if err == nil {
		err = j.commit(record{APIVersion: model.APIVersion, Kind: journalKind, Step: stepStart, Time: time.Now().UTC(), Cluster: cluster})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the journal, so nothing was deleted: %w\nname a writable file with --journal", err)
	}
	return j, nil
}

func openJournal(path string, cluster model.Cluster) (*Journal, error) {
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
	case info.Size() > 0:
		if err := prepareAppend(path, cluster); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return &Journal{file: file}, err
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
func (j *Journal) Path() string { return j.file.Name() }

// Close releases the file.
func (j *Journal) Close() error { return j.file.Close() }

// Err returns the first error.
func (j *Journal) Err() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.err
}

// note writes a line that survives the process, though not a power cut.
func (j *Journal) note(r record) {
	if j == nil { // Recover has none
		return
	}
	line, err := json.Marshal(r)
	j.mu.Lock()
	defer j.mu.Unlock()
	if err == nil && j.err == nil {
		_, err = j.file.Write(append(line, '\n'))
		j.written++
	}
	j.keep(err)
}

// commit writes a line to the disk itself. Lines that wait share one sync.
func (j *Journal) commit(r record) error {
	j.note(r)
	mine := j.lines()
	j.syncing.Lock()
	defer j.syncing.Unlock()
	if j.synced < mine {
		j.synced = j.lines()
		err := j.file.Sync()
		j.mu.Lock()
		j.keep(err)
		j.mu.Unlock()
	}
	return j.Err()
}

func (j *Journal) lines() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.written
}

func (j *Journal) keep(err error) {
	if j.err == nil && err != nil {
		j.err = fmt.Errorf("cannot write the journal: %w", err)
	}
}

// finish says that nothing before it is waiting to be put back.
func (j *Journal) finish() error { return j.commit(record{Step: stepEnd, Time: time.Now().UTC()}) }
