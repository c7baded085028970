package files

import (
	"io"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/seq"
)

type historyRun struct {
	Header
	history.Run
}

// WriteHistory writes runs, and what they removed unless that is nil.
func WriteHistory(w io.Writer, listing history.Listing, removed []history.Entry, syntax Syntax) error {
	m := newMappingWriter(w, syntax)
	writeFields(m, NewHeader(kindHistory))
	writeList(m, "runs", seq.Map(slices.Values(listing.Runs), func(run history.Run) historyRun {
		run.Started = run.Started.Truncate(time.Second)
		return historyRun{NewHeader(kindRunSummary), run}
	}))
	if removed != nil {
		writeList(m, "removed", slices.Values(removed))
	}
	writeList(m, "warnings", slices.Values(listing.Warnings))
	return m.close()
}
