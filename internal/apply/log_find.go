package apply

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/prune-review/prune-review/model"
)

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
			return nil, fmt.Errorf("cannot tell what an earlier run did: %w\nrepair that file or move it away", err)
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
	first, _ = parseRecord(head)
	last, _ = parseRecord(tail[bytes.LastIndexByte(tail, '\n')+1:])
	return first, last
}

// finish marks the journal's runs as recovered.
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
