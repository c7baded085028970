package files

import (
	"io"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

type trashEntry struct {
	Stream   model.StreamName  `json:"stream,omitzero"`
	Tag      string            `json:"tag,omitempty"`
	Digest   model.Digest      `json:"digest,omitzero"`
	Status   model.TrashStatus `json:"status"`
	NeededBy model.Rule        `json:"neededBy,omitempty"`
	User     string            `json:"user,omitempty"`
	Reason   string            `json:"reason,omitempty"`
	Trashed  time.Time         `json:"trashed"`
	Until    time.Time         `json:"until"`
	Size     int64             `json:"sizeBytes"`
	Frees    int64             `json:"freesBytes"`
}

// WriteTrash writes a list of what is in the trash.
func WriteTrash(w io.Writer, items []model.Trashed, warnings []string, syntax Syntax) error {
	m := newMappingWriter(w, syntax)
	writeFields(m, NewHeader(kindTrash))
	writeList(m, "entries", seq.Map(slices.Values(items), func(item model.Trashed) trashEntry {
		return trashEntry{
			Stream: item.Stream, Tag: item.Tag(), Digest: item.Digest, Status: item.Status, NeededBy: item.Need.Rule, User: item.User, Reason: item.Reason,
			Trashed: item.Trashed.Truncate(time.Second), Until: item.Until.Truncate(time.Second), Size: item.Size, Frees: item.Frees,
		}
	}))
	writeList(m, "warnings", slices.Values(warnings))
	return m.close()
}
