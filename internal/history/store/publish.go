package store

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/state"
)

// bound limits the records in the cluster.
type bound struct{ runs, entries, entriesOfOneRun int }

// clusterBound is stated in docs/trash.md.
var clusterBound = bound{runs: 200, entries: 250_000, entriesOfOneRun: 100_000}

// Publish records a run that has a journal in the state namespace. It does
// nothing unless that is there, can be read and is trusted.
func (s Store) Publish(ctx context.Context, run history.Run) error {
	if trust, _ := s.Namespace.Check(ctx); trust != state.Trusted {
		return nil
	}
	return s.Add(ctx, journal.Detail(run, history.Query{}))
}

// Add writes a run's records in the state namespace, after making room for them.
func (s Store) Add(ctx context.Context, detail history.Detail) error {
	return s.add(ctx, detail, clusterBound)
}

// add writes the summary first, and makeRoom deletes it last. So wherever a run is
// killed, it leaves no entries that the bound does not count.
func (s Store) add(ctx context.Context, detail history.Detail, limit bound) error {
	entries := detail.Entries[:min(len(detail.Entries), limit.entriesOfOneRun)]
	record := runRecord{Run: detail.Run, Entries: len(entries), Omitted: len(detail.Entries) - len(entries)}
	record.Journal = ""
	if err := s.makeRoom(ctx, limit.runs-1, limit.entries-len(entries)); err != nil {
		return err
	}
	_, err := s.runs().Add(ctx, record.ID, []runRecord{record})
	if err == nil && len(entries) > 0 {
		_, err = s.entries().Add(ctx, record.ID, entries)
	}
	return err
}

// makeRoom deletes the oldest runs, until no more than so many runs and entries are left.
func (s Store) makeRoom(ctx context.Context, runs, entries int) error {
	summaries, err := s.runs().List(ctx, "")
	if err != nil {
		return err
	}
	for _, summary := range slices.Backward(summaries) {
		runs--
		for _, record := range summary.Items {
			entries -= record.Entries
		}
		if runs < 0 || entries < 0 {
			if err := s.remove(ctx, summary); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s Store) remove(ctx context.Context, summary state.Shard[runRecord]) error {
	if summary.Group != "" { // no group would list the entries of every run
		shards, err := s.entries().List(ctx, summary.Group)
		if err != nil {
			return err
		}
		for _, shard := range shards {
			if err := s.entries().Delete(ctx, shard.Name); err != nil {
				return err
			}
		}
	}
	return s.runs().Delete(ctx, summary.Name)
}
