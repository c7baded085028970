package trash

import (
	"errors"
	"time"

	"github.com/prune-review/prune-review/model"
)

// item is the stored form of what one run took from one tag, or of untagged images of one origin.
type item struct {
	Stream model.StreamName `json:"stream,omitzero"`
	UID    string           `json:"uid,omitempty"`
	// Before is the tag as it was, with its spec entry if that went too.
	Before  *model.Tag    `json:"before,omitempty"`
	User    string        `json:"user,omitempty"`
	Trashed time.Time     `json:"trashed"`
	Entries []storedEntry `json:"entries"`
}

type storedEntry struct {
	Position int          `json:"position,omitzero"`
	Digest   model.Digest `json:"digest,omitzero"`
	Reason   string       `json:"reason,omitempty"`
	Until    time.Time    `json:"until"`
	Deleting bool         `json:"deleting,omitempty"`
}

// itemsOf joins neighbours of one tag, so that its history is stored once.
func itemsOf(entries []model.TrashEntry) (items []item) {
	for i, e := range entries {
		if i == 0 || e.Before != entries[i-1].Before || e.Stream != entries[i-1].Stream {
			items = append(items, item{Stream: e.Stream, UID: e.UID, Before: e.Before, User: e.User, Trashed: e.Trashed})
		}
		last := &items[len(items)-1]
		last.Entries = append(last.Entries, storedEntry{Position: e.Position, Digest: e.Digest, Reason: e.Reason, Until: e.Until, Deleting: e.Deleting})
	}
	return items
}

var errInconsistent = errors.New("an entry does not match the history that is recorded for its tag")

// entriesOf refuses items that no run could have written.
func entriesOf(items []item) (entries []model.TrashEntry, err error) {
	for _, it := range items {
		for i, e := range it.Entries {
			if e.Until.IsZero() || !it.consistentAt(i) {
				return nil, errInconsistent
			}
			entries = append(entries, model.TrashEntry{
				Stream: it.Stream, UID: it.UID, Before: it.Before, Position: e.Position, Digest: e.Digest,
				User: it.User, Reason: e.Reason, Trashed: it.Trashed, Until: e.Until, Deleting: e.Deleting,
			})
		}
	}
	return entries, nil
}

func (it item) consistentAt(i int) bool {
	e := it.Entries[i]
	if it.Before == nil {
		return !e.Digest.IsZero()
	}
	rising := i == 0 || it.Entries[i-1].Position < e.Position
	return rising && e.Position >= 0 && e.Position < len(it.Before.Revisions) && it.Before.Revisions[e.Position].Digest == e.Digest
}
