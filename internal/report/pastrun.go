package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
)

var entryColumns = []column{{title: "Did"}, {title: "Name"}, {title: "Digest"}, {title: "Pushed"}, {title: "Why"}}

// WritePastRun lists what one run removed, and why. Table and CSV leave the warnings to the caller.
func WritePastRun(w io.Writer, detail history.Detail, now time.Time, format Format) error {
	run := detail.Run
	cells := func(e history.Entry) []string {
		return []string{string(run.Fate(e)), e.Name(), e.Digest.Short(), formatKnown(e.Created, time.DateOnly), e.Reason()}
	}
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON, YAML:
			listing := history.Listing{Runs: []history.Run{run}, Warnings: detail.Warnings}
			return files.WriteHistory(w, listing, append([]history.Entry{}, detail.Entries...), files.Syntax(format))
		case Table:
			for _, sentence := range runSentences(run, now) {
				put(w, text.Safe(sentence), "\n")
			}
			if len(detail.Entries) > 0 {
				put(w, "\n")
			}
			return writeCells(w, entryColumns, detail.Entries, cells)
		case CSV:
			titles := []string{"run", "action", "stream", "tag", "digest", "created", "rule", "why"}
			return writeCSV(w, titles, seq.Map(slices.Values(detail.Entries), func(e history.Entry) []string {
				return []string{run.ID, string(run.Fate(e)), e.Stream.String(), e.Tag, e.Digest.String(), formatKnown(e.Created, time.RFC3339), string(e.Rule), e.Message}
			}))
		case Markdown, HTML:
			p := newPage(w, format)
			p.begin("Run " + run.ID)
			p.list(runSentences(run, now))
			writeWarnings(p, detail.Warnings)
			writePageCells(p, entryColumns, detail.Entries, cells)
			p.end()
			return nil
		}
		return unknownFormat(string(format))
	})
}

func formatKnown(t time.Time, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(layout)
}

func runSentences(run history.Run, now time.Time) []string {
	sentences := []string{fmt.Sprintf("Run %s, by %s, at %s: %s.", run.ID, run.Who(), text.Time(run.Started), run.Outcome())}
	if note := run.Note(now); note != "" {
		sentences = append(sentences, "Note: "+note)
	}
	if run.Estimated {
		sentences = append(sentences, history.EstimatedNote)
	}
	if run.Journal != "" {
		sentences = append(sentences, "Journal: "+run.Journal)
	}
	return sentences
}

// WriteGone says of each entry when it went, who removed it, and by which rule.
func WriteGone(w io.Writer, found []history.Detail, now time.Time) error {
	const most = 20
	return buffered(w, func(w *bufio.Writer) error {
		for _, detail := range found {
			run := detail.Run
			for _, e := range detail.Entries[:min(most, len(detail.Entries))] {
				put(w, text.Safe(e.Name()), "  ", e.Digest.String(), "\n")
				put(w, text.Safe(fmt.Sprintf("  Gone  %s %s ago, at %s", run.Fate(e), text.Age(now.Sub(run.Started)), text.Time(run.Started))), "\n")
				put(w, text.Safe(fmt.Sprintf("  Who   %s, in run %s", run.Who(), run.ID)), "\n")
				put(w, "  Why   ", text.Safe(e.Reason()), "\n\n")
			}
			if more := len(detail.Entries) - most; more > 0 {
				put(w, "and ", text.Number(more), " more in that run\n\n")
			}
		}
		return nil
	})
}
