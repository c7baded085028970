package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/internal/text"
)

// runRecord is a run in the state namespace. Its entries are records of their own,
// so that listing the runs does not read them.
type runRecord struct {
	history.Run
	// Entries is how many were stored, and Omitted how many more the run had.
	Entries int `json:"entries"`
	Omitted int `json:"omitted,omitzero"`
}

// The group of both kinds of record is the run's ID.
func (s Store) runs() state.Records[runRecord] {
	return state.Records[runRecord]{Namespace: *s.Namespace, Kind: "run"}
}

func (s Store) entries() state.Records[history.Entry] {
	return state.Records[history.Entry]{Namespace: *s.Namespace, Kind: "removed"}
}

func (s Store) recordedRuns(ctx context.Context) (listing history.Listing) {
	if s.Namespace == nil {
		return listing
	}
	const onlyLocal = "only this machine's runs are known: "
	trust, err := s.Namespace.Check(ctx)
	var shards []state.Shard[runRecord]
	if trust == state.Trusted {
		shards, err = s.runs().List(ctx, "")
	}
	if err == nil && trust == state.Untrusted {
		err = s.Namespace.Distrust()
	}
	if err != nil {
		listing.Warnings = append(listing.Warnings, onlyLocal+err.Error())
	}
	for _, shard := range shards {
		if shard.Damage != nil {
			listing.Warnings = append(listing.Warnings, shard.Damage.Error())
		}
		for _, record := range shard.Items {
			// The server is not compared: a job and a laptop reach one cluster at two addresses.
			record.Journal = "" // a record never names a file to read
			listing.Runs = append(listing.Runs, record.Run)
		}
	}
	return listing
}

func (s Store) recordedDetail(ctx context.Context, run history.Run) history.Detail {
	detail := history.Detail{Run: run}
	summaries, summaryErr := s.runs().List(ctx, run.ID)
	shards, err := s.entries().List(ctx, run.ID)
	if err := errors.Join(summaryErr, err); err != nil {
		detail.Warnings = append(detail.Warnings, err.Error())
		return detail
	}
	for _, shard := range shards {
		detail.Entries = append(detail.Entries, shard.Items...)
		if shard.Damage != nil {
			detail.Warnings = append(detail.Warnings, shard.Damage.Error())
		}
	}
	for _, summary := range summaries {
		for _, record := range summary.Items {
			if all := record.Entries + record.Omitted; len(detail.Entries) < all {
				detail.Warnings = append(detail.Warnings, fmt.Sprintf("the cluster has %s of the %s entries of run %s: the rest are in its journal, where it ran",
					text.Number(len(detail.Entries)), text.Number(all), run.ID))
			}
		}
	}
	return detail
}
