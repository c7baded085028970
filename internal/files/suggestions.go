package files

import (
	"io"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
)

type suggestionsHead struct {
	Header
	Summary suggest.Outlook `json:"summary"`
}

type wayEntry struct {
	Picked           bool           `json:"picked"`
	Description      string         `json:"description"`
	FreedBytes       int64          `json:"freedBytes"`
	Tags             int            `json:"tags"`
	Revisions        int            `json:"revisions"`
	Rule             *model.TagRule `json:"rule,omitempty"`
	KeepTagRevisions int            `json:"keepTagRevisions,omitempty"`
}

// WriteSuggestions writes the ways to free more.
func WriteSuggestions(w io.Writer, proposal suggest.Proposal, outlook suggest.Outlook, syntax Syntax) error {
	m := newMappingWriter(w, syntax)
	writeFields(m, suggestionsHead{NewHeader(kindSuggestions), outlook})
	writeList(m, "ways", seq.Map(slices.Values(proposal.Ways), func(way suggest.Way) wayEntry {
		return wayEntry{way.Picked, way.String(), way.Bytes, way.Tags, way.Revisions, way.Rule, way.KeepTagRevisions}
	}))
	writeList(m, "advice", slices.Values(proposal.Advice))
	return m.close()
}
