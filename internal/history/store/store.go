// Package store joins the runs in this machine's journals with the records that
// runs leave in the state namespace, and writes those records.
package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

// Latest names the newest run, wherever an ID is asked for.
const Latest = "last"

// Store is the history of one cluster or registry.
type Store struct {
	Cluster model.Cluster
	// Journals are files to read beside those of the state folder.
	Journals []string
	// Namespace is nil where there is no cluster to ask.
	Namespace *state.Namespace
}

// List returns every run once, newest first.
func (s Store) List(ctx context.Context) history.Listing {
	listing := journal.Runs(append(journal.Paths(""), s.Journals...), s.Cluster)
	recorded := s.recordedRuns(ctx)
	listing.Warnings = append(listing.Warnings, recorded.Warnings...)
	seen := map[string]bool{}
	listing.Runs = slices.DeleteFunc(append(listing.Runs, recorded.Runs...), func(run history.Run) bool {
		known := seen[run.ID]
		seen[run.ID] = true
		return known
	})
	slices.SortFunc(listing.Runs, func(a, b history.Run) int { return cmp.Or(b.Started.Compare(a.Started), strings.Compare(b.ID, a.ID)) })
	return listing
}

// Pick returns the run whose ID starts with name, or the newest for Latest.
func Pick(runs []history.Run, name string) (history.Run, error) {
	if name == Latest && len(runs) > 0 {
		return runs[0], nil
	}
	matches := slices.DeleteFunc(slices.Clone(runs), func(run history.Run) bool { return name == "" || !strings.HasPrefix(run.ID, name) })
	switch len(matches) {
	case 0:
		return history.Run{}, fmt.Errorf("there is no run %q\nlist them with `prune-review history`", name)
	case 1:
		return matches[0], nil
	}
	return history.Run{}, fmt.Errorf("%q starts the IDs of %d runs, such as %s and %s: give more of it", name, len(matches), matches[0].ID, matches[1].ID)
}

// Detail returns what a run removed, as far as the query picks it.
func (s Store) Detail(ctx context.Context, run history.Run, query history.Query) history.Detail {
	if run.Journal != "" || s.Namespace == nil {
		return journal.Detail(run, query)
	}
	detail := s.recordedDetail(ctx, run)
	detail.Entries = slices.DeleteFunc(detail.Entries, func(e history.Entry) bool { return !query.Matches(e) })
	return detail
}

// Find returns the runs that removed something that the query picks, newest
// first, with those entries. It stops after the run that reaches limit entries.
func (s Store) Find(ctx context.Context, query history.Query, limit int) (found []history.Detail, warnings []string) {
	listing := s.List(ctx)
	warnings = listing.Warnings
	for _, run := range listing.Runs {
		if limit <= 0 || ctx.Err() != nil {
			break
		}
		if run.Success && run.Done.Revisions+run.Done.Images == 0 {
			continue
		}
		detail := s.Detail(ctx, run, query)
		warnings = append(warnings, detail.Warnings...)
		if len(detail.Entries) > 0 {
			found, limit = append(found, detail), limit-len(detail.Entries)
		}
	}
	slices.Sort(warnings)
	return found, slices.Compact(warnings)
}
