package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/model"
)

// Extension ends the name of each journal in the state folder.
const Extension = ".jsonl"

// Paths returns the journals of the state folder, and the one that the user named.
func Paths(named string) []string {
	var paths []string
	if folder, err := folders.State(); err == nil {
		paths, _ = filepath.Glob(filepath.Join(folder, "*"+Extension))
		compressed, _ := filepath.Glob(filepath.Join(folder, "*"+Extension+compressedSuffix))
		paths = append(paths, compressed...)
	}
	return append(paths, named)
}

// All reads those of the files that are journals of the cluster.
func All(paths []string, cluster model.Cluster) ([]*Log, error) {
	return readLogs(paths, cluster, false)
}

// Unfinished is All for the journals whose last run was cut short.
func Unfinished(paths []string, cluster model.Cluster) ([]*Log, error) {
	return readLogs(paths, cluster, true)
}

func readLogs(paths []string, cluster model.Cluster, onlyUnfinished bool) ([]*Log, error) {
	var logs []*Log
	for _, path := range paths {
		first, last := firstAndLast(path)
		if first.Kind != journalKind || first.Cluster.Server != cluster.Server || onlyUnfinished && last.Step == stepEnd {
			continue
		}
		log, err := Read(path)
		if err != nil {
			return nil, fmt.Errorf("cannot tell what an earlier run did: %w\nrepair that file or move it away", err)
		}
		if !slices.ContainsFunc(logs, func(other *Log) bool { return other.Path == log.Path }) {
			logs = append(logs, log)
		}
	}
	return logs, nil
}

// firstAndLast returns a file's first and last records, as far as it has any, without
// reading what lies between.
func firstAndLast(path string) (first, last Record) {
	const window = 4096
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return first, last
	}
	file, err := open(path)
	if err != nil {
		return first, last
	}
	defer func() { _ = file.Close() }()
	head, _ := bufio.NewReaderSize(file, window).ReadSlice('\n')
	first, _ = parseRecord(head)
	if file.gzip != nil {
		last, _ = parseRecord(file.gzip.Extra)
		last.Step = cmp.Or(last.Step, stepEnd) // nothing can be added to it
		return first, last
	}
	tail, _ := io.ReadAll(io.NewSectionReader(file.file, max(0, info.Size()-window), window))
	tail = bytes.TrimSpace(tail)
	last, _ = parseRecord(tail[bytes.LastIndexByte(tail, '\n')+1:])
	return first, last
}

// MarkRecovered finishes the journal's runs. current may be writing to the same file.
func (l *Log) MarkRecovered(current *Writer) error {
	if l.Path == current.Path() {
		return current.Finish()
	}
	w, err := openToAppend(l.Path, l.Cluster)
	if err != nil {
		return err
	}
	return errors.Join(w.Finish(), w.Close())
}
