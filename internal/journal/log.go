package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Log is what a journal says.
type Log struct {
	Cluster model.Cluster
	Path    string // absolute
	// Removals, Blobs and Links are those for which a request may have been sent.
	Removals     []model.Removal
	Blobs, Links []model.Digest
	// Manifests is what runs on any registry set out to do.
	Manifests []Manifest
	// What lies beyond these counts belongs to runs that did not finish.
	finishedRemovals, finishedBlobs, finishedManifests int
	// length is where the last whole record ends, before its line break.
	length int
}

// UnfinishedRemovals returns the removals of the runs that did not finish.
func (l *Log) UnfinishedRemovals() []model.Removal { return l.Removals[l.finishedRemovals:] }

// UnfinishedBlobs returns the blobs that those runs may have deleted.
func (l *Log) UnfinishedBlobs() []model.Digest { return l.Blobs[l.finishedBlobs:] }

var errChanged = errors.New("the removal does not fit its tag's history: the journal was changed")

// maxJournalBytes is some millions of deletions.
const maxJournalBytes = 1 << 30

// byteOrderMark is what an editor may have put first.
const byteOrderMark = "\ufeff"

// Read reads a journal, less what a kill, a full disk or a power cut left half written.
func Read(path string) (*Log, error) {
	log, err := readLog(path)
	if err == nil && log.length == 0 {
		return nil, notAJournal(path)
	}
	return log, err
}

func notAJournal(path string) error {
	return fmt.Errorf("%s is not a journal: a confirmed run prints the path of its own; if another tool saved it, save it as UTF-8 with LF line endings", path)
}

// readLog gives an empty Log for a journal that was torn in its first line.
func readLog(path string) (*Log, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	log := &Log{Path: absolute}
	var damage error
	err = scan(path, func(l line) bool {
		damage = log.addLine(path, l)
		return damage == nil
	})
	if err := cmp.Or(damage, err); err != nil {
		return nil, err
	}
	return log, nil
}

func (l *Log) addLine(path string, next line) error {
	r, err := parseRecord(next.text)
	switch {
	case next.end > maxJournalBytes:
		return fmt.Errorf("%s is larger than the limit of 1 GiB", path)
	// A power cut leaves zeros in place of what was not synced. No revision or
	// blob is deleted before its line is synced, so nothing is lost with them.
	case err != nil && !next.whole && (l.length > 0 || beginsJournal(next.text)):
		return nil
	case l.length == 0 && r.Kind != journalKind:
		return notAJournal(path)
	case err == nil:
		err = l.add(r)
	}
	if err != nil {
		return fmt.Errorf("%s:%d: %w", path, next.number, err)
	}
	l.length = next.end
	return nil
}

func parseRecord(line []byte) (r Record, err error) {
	err = json.Unmarshal(bytes.TrimPrefix(line, []byte(byteOrderMark)), &r)
	return r, err
}

// beginsJournal reports whether text is the start of a journal's first line.
func beginsJournal(text []byte) bool {
	const opening = `{"apiVersion":"` + model.APIVersion + `","kind":"` + journalKind + `"`
	return bytes.HasPrefix([]byte(opening), text[:min(len(text), len(opening))])
}

func (l *Log) add(r Record) error {
	switch r.Step {
	case stepStart:
		if r.APIVersion != model.APIVersion {
			return fmt.Errorf("this release reads journals of %s, not %q: use a newer one", model.APIVersion, r.APIVersion)
		}
		l.Cluster = r.Cluster
	case StepRemove:
		if !wellFormed(r.Removal) {
			return errChanged
		}
		l.Removals = append(l.Removals, *r.Removal)
	case StepBlob:
		l.Blobs = append(l.Blobs, r.Digest)
	case StepLayerLink:
		l.Links = append(l.Links, r.Digest)
	case StepManifest:
		if r.Manifest == nil || !r.Manifest.wellFormed() {
			return errors.New("the manifest does not fit its digest or its names: the journal was changed")
		}
		l.Manifests = append(l.Manifests, *r.Manifest)
	case stepEnd:
		l.finishedManifests = len(l.Manifests)
		l.finishedRemovals, l.finishedBlobs = len(l.Removals), len(l.Blobs)
	case StepPutBack, StepManifestLink, StepImage, StepSpared, StepFailed:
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
