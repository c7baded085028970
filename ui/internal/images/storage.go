package images

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// writeStorage divides an image's bytes. Its first figure is that of the FREES column.
func writeStorage(s *layout.Block, x model.Explanation, row prune.Row, frees int64) {
	if x.Digest.IsZero() {
		return
	}
	s.Heading("Image")
	s.Item(layout.Faint, x.Digest.String())
	s.Item(layout.Plain, strings.Join(append([]string{pushed(row), text.Size(x.Size)}, x.Platforms...), ", "))
	if x.Imported {
		s.Item(layout.Plain, "It was imported, so its blobs may not be stored here.")
		return
	}
	var rows []layout.Line
	add := func(bytes, deleted int64, whose string) {
		if bytes > 0 {
			rows = append(rows, layout.Line{storageBar(s.Width/8, deleted, bytes, x.Size), layout.Plain.Of(text.Size(bytes)), layout.Plain.Of(whose)})
		}
	}
	add(frees, row.Frees, "only in this revision")
	add(x.Own.Bytes-frees, 0, "in no other image that is kept")
	add(x.InStream.Bytes, 0, "shared inside this stream")
	add(x.Elsewhere.Bytes, 0, "shared with other streams")
	s.Grid("lrl", rows)
}
