package apply

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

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
	// length is where the last whole record ends, before its line break.
	length int
}

// maxJournalBytes is some millions of deletions.
const maxJournalBytes = 1 << 30

// byteOrderMark is what an editor may have put first.
const byteOrderMark = "\ufeff"

// ReadLog reads a journal, less what a kill, a full disk or a power cut left half written.
func ReadLog(path string) (*Log, error) {
	log, err := readLog(path)
	if err == nil && log.length == 0 {
		return nil, notAJournal(path)
	}
	return log, err
}

func notAJournal(path string) error {
	return fmt.Errorf("%s is not a journal: a confirmed run prints the path of its own", path)
}

// readLog gives an empty Log for a journal that was torn in its first line.
func readLog(path string) (*Log, error) {
	data, err := readBytes(path)
	if err != nil {
		return nil, err
	}
	log := &Log{}
	if log.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	offset, number := 0, 0
	for line := range bytes.Lines(data) {
		number++
		// A power cut leaves zeros in place of what was not synced. No revision or
		// blob is deleted before its line is synced, so nothing is lost with them.
		torn := !bytes.HasSuffix(line, []byte("\n")) || bytes.IndexByte(line, 0) >= 0
		for part := range bytes.SplitSeq(line, []byte{0}) {
			end := offset + len(bytes.TrimRight(part, "\r\n"))
			offset += len(part) + 1
			if len(bytes.TrimSpace(part)) == 0 {
				continue
			}
			r, err := parseRecord(part)
			switch {
			case err != nil && torn && (log.length > 0 || beginsJournal(part)):
				continue
			case log.length == 0 && r.Kind != journalKind:
				return nil, notAJournal(path)
			case err == nil:
				err = log.add(r)
			}
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, number, err)
			}
			log.length = end
		}
		offset-- // no zero follows the last part
	}
	return log, nil
}

func readBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the journal: %w", err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxJournalBytes))
	if err != nil {
		return nil, fmt.Errorf("cannot read the journal: %w", err)
	}
	if len(data) == maxJournalBytes {
		return nil, fmt.Errorf("%s is larger than the limit of 1 GiB", path)
	}
	return data, nil
}

func parseRecord(line []byte) (r record, err error) {
	err = json.Unmarshal(bytes.TrimPrefix(line, []byte(byteOrderMark)), &r)
	return r, err
}

// beginsJournal reports whether text is the start of a journal's first line.
func beginsJournal(text []byte) bool {
	const opening = `{"apiVersion":"` + model.APIVersion + `","kind":"` + journalKind + `"`
	return bytes.HasPrefix([]byte(opening), text[:min(len(text), len(opening))])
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
