package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/model"
)

const errUnfinished = "the run did not finish"

// Runs lists the cluster's runs in those files, in no order. A journal with one
// run and its summary costs two small reads, whatever its size.
func Runs(paths []string, cluster model.Cluster) (listing history.Listing) {
	var read []string
	for _, given := range paths {
		path, err := filepath.Abs(given)
		if err != nil || slices.Contains(read, path) {
			continue
		}
		read = append(read, path)
		first, last := firstAndLast(path)
		switch outcome := soleOutcome(first, last); {
		case first.Kind != journalKind:
			if folders.NamedFor(path, cluster) {
				listing.Warnings = append(listing.Warnings, path+" is left out: its first line does not start a journal")
			}
		case first.Cluster.Server != cluster.Server:
		case outcome != nil:
			outcome.Journal = path
			listing.Runs = append(listing.Runs, outcome.Run)
		default:
			details, warnings := readRuns(path, selection{})
			for _, detail := range details {
				listing.Runs = append(listing.Runs, detail.Run)
			}
			listing.Warnings = append(listing.Warnings, warnings...)
		}
	}
	return listing
}

// soleOutcome returns the summary of a journal that has just one run, or nil.
func soleOutcome(first, last Record) *Outcome {
	if first.APIVersion == model.APIVersion && last.Outcome != nil && last.Outcome.ID == history.NewRun(first.Cluster, first.Time).ID {
		return last.Outcome
	}
	return nil
}

// Detail reads from a run's journal what it removed, as far as the query picks it.
func Detail(run history.Run, query history.Query) history.Detail {
	details, warnings := readRuns(run.Journal, selection{id: run.ID, query: query})
	found := history.Detail{Run: run, Warnings: warnings}
	if i := slices.IndexFunc(details, func(d history.Detail) bool { return d.Run.ID == run.ID }); i >= 0 {
		found.Entries = details[i].Entries
	}
	return found
}

// selection is the run whose entries are wanted. With no id, runs are only counted.
type selection struct {
	id    string
	query history.Query
}

// readRuns passes over a damaged line, and names the first.
func readRuns(path string, wanted selection) (details []history.Detail, warnings []string) {
	var current *replay
	finish := func() {
		if current != nil {
			details = append(details, current.detail())
		}
	}
	err := scan(path, func(l line) bool {
		if current != nil && current.skips(l) {
			return true
		}
		r, err := l.record()
		switch {
		case err != nil:
		case r.Step == stepStart && r.APIVersion != model.APIVersion:
			warnings = append(warnings, fmt.Sprintf("%s:%d: this release reads journals of %s, not %q: use a newer one", path, l.number, model.APIVersion, r.APIVersion))
			return false
		case r.Step == stepStart:
			finish()
			current = newReplay(path, r, wanted)
		case current != nil:
			err = current.add(r)
		}
		if err != nil && l.whole && len(warnings) == 0 {
			warnings = append(warnings, fmt.Sprintf("%s:%d is damaged, so something may be missing: %v", path, l.number, err))
		}
		return true
	})
	finish()
	if err != nil {
		warnings = append(warnings, err.Error())
	}
	return details, warnings
}

// ClusterOf returns the cluster that a journal is for.
func ClusterOf(path string) (model.Cluster, error) {
	if _, err := os.Stat(path); err != nil {
		return model.Cluster{}, fmt.Errorf("cannot read the journal: %w", err)
	}
	first, _ := firstAndLast(path)
	if first.Kind != journalKind {
		return model.Cluster{}, notAJournal(path)
	}
	return first.Cluster, nil
}
