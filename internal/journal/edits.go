package journal

import (
	"slices"

	"github.com/prune-review/prune-review/internal/history"
)

// streamEdits are the edits that one run announced for one stream, in order.
type streamEdits struct{ edits []streamEdit }

type streamEdit struct {
	putBack bool
	entries []history.Entry
}

func (s *streamEdits) add(r Record) {
	edit := streamEdit{putBack: r.Step == StepPutBack}
	reasons := slices.Clone(r.Why)
	for _, revision := range r.Removal.RemovedRevisions(r.Time) {
		entry := history.Entry{Stream: revision.Stream, Tag: revision.Tag, Digest: revision.Digest, Created: revision.Created}
		if len(reasons) > 0 {
			entry.Why = reasons[0].Why
			reasons[0].Revisions--
			if reasons[0].Revisions <= 0 {
				reasons = reasons[1:]
			}
		}
		edit.entries = append(edit.entries, entry)
	}
	s.edits = append(s.edits, edit)
}

// undoLast forgets an edit that failed, with its earlier attempts.
func (s *streamEdits) undoLast() {
	last := len(s.edits) - 1
	if last >= 0 && s.edits[last].putBack {
		s.edits = s.edits[:last]
		return
	}
	for len(s.edits) > 0 && !s.edits[len(s.edits)-1].putBack {
		s.edits = s.edits[:len(s.edits)-1]
	}
}

// removed returns each revision that went and was not put back, once.
func (s *streamEdits) removed() (entries []history.Entry) {
	if len(s.edits) == 1 && !s.edits[0].putBack {
		return s.edits[0].entries
	}
	gone := map[history.Key]bool{}
	for _, edit := range s.edits {
		for _, e := range edit.entries {
			gone[e.Key()] = !edit.putBack
		}
	}
	for _, edit := range s.edits {
		for _, e := range edit.entries {
			if at := e.Key(); gone[at] {
				entries, gone[at] = append(entries, e), false
			}
		}
	}
	return entries
}
