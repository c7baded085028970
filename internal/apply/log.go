package apply

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// Log is what a journal says.
type Log struct {
	Cluster model.Cluster
	path    string
	// removals, blobs and links are those for which a request may have been sent.
	removals     []model.Removal
	blobs, links []model.Digest
	// What lies beyond these counts belongs to runs that did not finish.
	settledRemovals, settledBlobs int
	// repaired is the text to go on from, if the file's own will not do.
	repaired []byte
}

// ReadLog reads a journal. A half-written last line is what a killed run leaves.
func ReadLog(path string) (*Log, error) {
	file, err := input.Read(path, input.GiB)
	if err != nil {
		return nil, err
	}
	log := &Log{}
	if log.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	text, number := file.Text, 0
	for line := range bytes.Lines(text) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var r record
		err := json.Unmarshal(line, &r)
		if err != nil && !bytes.HasSuffix(line, []byte("\n")) && log.Cluster.Server != "" {
			text = text[:len(text)-len(line)]
			break
		}
		if log.Cluster.Server == "" && r.Kind != journalKind {
			break
		}
		if err == nil {
			err = log.add(r)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	if log.Cluster.Server == "" {
		return nil, fmt.Errorf("%s is not a journal: a confirmed run prints the path of its own", path)
	}
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	if info, err := os.Stat(path); err == nil && info.Size() != int64(len(text)) {
		log.repaired = text
	}
	return log, nil
}

func (l *Log) add(r record) error {
	switch r.Step {
	case stepStart:
		if r.APIVersion != model.APIVersion {
			return fmt.Errorf("this release reads journals of %s, not %q: use a newer one", model.APIVersion, r.APIVersion)
		}
		l.Cluster = r.Cluster
	case stepRemove:
		if !wellFormed(r.Removal) {
			return errors.New("the removal does not fit its tag's history: the journal was changed")
		}
		l.removals = append(l.removals, *r.Removal)
	case stepBlob:
		l.blobs = append(l.blobs, r.Digest)
	case stepLayerLink:
		l.links = append(l.links, r.Digest)
	case stepEnd:
		l.settledRemovals, l.settledBlobs = len(l.removals), len(l.blobs)
	case stepPutBack, stepManifestLink, stepImage, stepSpared, stepFailed:
	default:
		return fmt.Errorf("unknown step %q", r.Step)
	}
	return nil
}

func wellFormed(removal *model.Removal) bool {
	return removal != nil && !slices.ContainsFunc(removal.Tags, func(t model.TagRemoval) bool {
		return len(t.Removed) == 0 || !slices.IsSorted(t.Removed) || t.Removed[0] < 0 || t.Removed[len(t.Removed)-1] >= len(t.Before.Revisions)
	})
}

// ReadLogs reads those of the files that are journals of the cluster; with
// unfinished, only the ones whose last run was cut short.
func ReadLogs(paths []string, cluster model.Cluster, unfinished bool) ([]*Log, error) {
	var logs []*Log
	for _, path := range paths {
		first, last := ends(path)
		if first.Kind != journalKind || first.Cluster.Server != cluster.Server || unfinished && last.Step == stepEnd {
			continue
		}
		log, err := ReadLog(path)
		if err != nil {
			return nil, fmt.Errorf("cannot tell what an earlier run did: %w\nmend that file or move it away", err)
		}
		if !slices.ContainsFunc(logs, func(other *Log) bool { return other.path == log.path }) {
			logs = append(logs, log)
		}
	}
	return logs, nil
}

// ends returns a file's first and last records, as far as it has any, without
// reading what lies between.
func ends(path string) (first, last record) {
	const window = 4096
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return first, last
	}
	file, err := os.Open(path)
	if err != nil {
		return first, last
	}
	defer func() { _ = file.Close() }()
	head, _ := bufio.NewReaderSize(file, window).ReadSlice('\n')
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-window), window))
	tail = bytes.TrimSpace(tail)
	_ = json.Unmarshal(head, &first)
	_ = json.Unmarshal(tail[bytes.LastIndexByte(tail, '\n')+1:], &last)
	return first, last
}

// finish marks the journal's runs as mended.
func (l *Log) finish(current *Journal) error {
	if l.path == current.Path() {
		return current.finish()
	}
	j, err := openJournal(l.path, l.Cluster)
	if err != nil {
		return err
	}
	return errors.Join(j.finish(), j.Close())
}
