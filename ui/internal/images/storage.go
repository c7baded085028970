package images

import (
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// writeStorage says what is in an image. frees is the figure of the FREES column.
func writeStorage(s *layout.Block, x model.Explanation, row prune.Row, frees int64) {
	if x.Digest.IsZero() {
		return
	}
	s.Heading("Image")
	s.Item(layout.Faint, x.Digest.String())
	s.Item(layout.Plain, strings.Join(append([]string{pushed(row), text.Size(x.Size)}, x.Platforms...), ", "))
	content.WriteLabels(s, x.Content)
	if x.Imported {
		s.Item(layout.Plain, "It was imported, so its layers may not be stored here.")
	} else {
		s.Item(layout.Plain, text.Size(frees)+" is only in this revision.")
	}
}
