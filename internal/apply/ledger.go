package apply

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// mark is something that a run knows about the deletion of a digest.
type mark uint8

const (
	// blobSent and imageSent say that a delete was sent, whatever came of it.
	blobSent mark = 1 << iota
	imageSent
	// blobMaybeGone keeps a revision that needs the blob from being put back.
	blobMaybeGone
	// blobGone says that this run is sure to have deleted it.
	blobGone
)

// ledger holds the marks of each digest. A run may delete a million, and a map would hold each again.
type ledger struct {
	digests model.BlobTable
	marks   []mark // by BlobID
}

// newLedger shares the digests of a snapshot, which may be nil.
func newLedger(snapshot *model.Snapshot) *ledger {
	if snapshot == nil {
		return &ledger{}
	}
	return &ledger{digests: snapshot.Blobs.Clone(), marks: make([]mark, snapshot.Blobs.Len())}
}

func (l *ledger) has(digest model.Digest, m mark) bool {
	id, found := l.digests.Find(digest)
	return found && l.marks[id]&m != 0
}

// hasAny reports whether some digest has one of the marks.
func (l *ledger) hasAny(m mark) bool {
	return slices.ContainsFunc(l.marks, func(marks mark) bool { return marks&m != 0 })
}

func (l *ledger) set(digest model.Digest, m mark) {
	id := l.digests.Add(model.Blob{Digest: digest})
	if int(id) == len(l.marks) {
		l.marks = append(l.marks, 0)
	}
	l.marks[id] |= m
}

func (l *ledger) unset(digest model.Digest, m mark) {
	if id, found := l.digests.Find(digest); found {
		l.marks[id] &^= m
	}
}

func (l *ledger) unsetAll(m mark) {
	for id := range l.marks {
		l.marks[id] &^= m
	}
}
