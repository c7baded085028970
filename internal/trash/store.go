// Package trash keeps removed revisions in the state namespace until their time
// is up. docs/design.md has the layout.
//
// A shard is a record, a stream and a hold of one name. The record is written
// first and deleted last, so a run that stops anywhere leaves what the next can complete.
package trash

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

const kind = "trash"

// Store is the trash of one cluster. Write to it only under the Lease.
type Store struct{ Namespace state.Namespace }

func (s Store) records() state.Records[item] {
	return state.Records[item]{Namespace: s.Namespace, Kind: kind}
}

func isShardName(name string) bool { return numberOf(name) > 0 }

// numberOf returns N of trash-N-M, which orders the shards by age, or 0 for another name.
func numberOf(name string) int {
	rest, isOurs := strings.CutPrefix(name, kind+"-")
	written, _, _ := strings.Cut(rest, "-")
	if number, err := strconv.Atoi(written); isOurs && err == nil {
		return number
	}
	return 0
}

// Add records entries in new shards, and lists and holds their images. The
// entries of a tag must be neighbours. added is told of each shard that is complete.
func (s Store) Add(ctx context.Context, seen Observed, entries []model.TrashEntry, added func(model.TrashShard)) error {
	existing, err := s.records().Names(ctx)
	if err != nil {
		return err
	}
	last := 0
	for _, name := range slices.AppendSeq(existing, maps.Keys(seen.listed)) {
		last = max(last, numberOf(name))
	}
	for part := range slices.Chunk(entries, state.MaxHeldImages) {
		last++
		records, err := s.records().Add(ctx, fmt.Sprintf("%08d", last), itemsOf(part))
		if err != nil {
			return err
		}
		for _, record := range records {
			shard := model.TrashShard{Name: record.Name}
			if shard.Entries, err = entriesOf(record.Items); err != nil {
				return err
			}
			if _, err := s.protect(ctx, Observed{}, shard.Name, digestsOf(shard.Entries)); err != nil {
				return err
			}
			added(shard)
		}
	}
	return nil
}

// Update leaves a shard with only the kept entries, and lists and holds their
// images, except those that are going or whose deletion has begun.
func (s Store) Update(ctx context.Context, seen Observed, shard model.TrashShard, kept []model.TrashEntry, going map[model.Digest]bool) (changed bool, err error) {
	if len(kept) == 0 {
		return true, s.drop(ctx, shard.Name)
	}
	whole := slices.DeleteFunc(slices.Clone(kept), func(e model.TrashEntry) bool { return e.Deleting || going[e.Digest] })
	changed, err = s.protect(ctx, seen, shard.Name, digestsOf(whole))
	if err != nil || slices.Equal(kept, shard.Entries) {
		return changed, err
	}
	return true, s.records().Replace(ctx, shard.Name, itemsOf(kept))
}

// Unlist takes images out of a shard's stream, and leaves its record as it is.
func (s Store) Unlist(ctx context.Context, seen Observed, shard string, going map[model.Digest]bool) (changed bool, err error) {
	listed := slices.SortedFunc(maps.Keys(seen.listed[shard]), model.Digest.Compare)
	staying := slices.DeleteFunc(listed, func(digest model.Digest) bool { return going[digest] })
	if len(staying) == len(seen.listed[shard]) {
		return false, nil
	}
	return true, s.list(ctx, shard, staying)
}

// MarkDeleting records that images are about to lose their blobs, so that no run
// on any machine puts their revisions back.
func (s Store) MarkDeleting(ctx context.Context, shard model.TrashShard, going map[model.Digest]bool) error {
	marked := slices.Clone(shard.Entries)
	for i := range marked {
		marked[i].Deleting = marked[i].Deleting || going[marked[i].Digest]
	}
	if slices.Equal(marked, shard.Entries) {
		return nil
	}
	return s.records().Replace(ctx, shard.Name, itemsOf(marked))
}

func (s Store) drop(ctx context.Context, shard string) error {
	if err := s.Namespace.DeleteHold(ctx, shard); err != nil {
		return err
	}
	if err := s.Namespace.Remove(ctx, s.streamsPath()+"/"+shard); err != nil {
		return fmt.Errorf("cannot delete imagestream/%s in %s: %w", shard, s.Namespace.Name, err)
	}
	return s.records().Delete(ctx, shard)
}
