package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// TakeOut returns the stream's tags after a removal that was made from it.
// It skips a tag that the stream does not have.
func TakeOut(stream model.Stream, removal model.Removal) []model.Tag {
	tags, positions := slices.Clone(stream.Tags), tagPositions(stream)
	for _, removed := range removal.Tags {
		i, exists := positions[removed.Before.Name]
		if !exists {
			continue
		}
		t := &tags[i]
		t.Revisions = nil
		for position, revision := range removed.Before.Revisions {
			if _, gone := slices.BinarySearch(removed.Removed, position); !gone {
				t.Revisions = append(t.Revisions, revision)
			}
		}
		if removed.Before.Spec != nil {
			t.Spec = nil
		}
	}
	return tags
}

func tagPositions(stream model.Stream) map[string]int {
	positions := make(map[string]int, len(stream.Tags))
	for i, t := range stream.Tags {
		positions[t.Name] = i
	}
	return positions
}

// Missing returns the part of a removal that the stream does not list.
func Missing(stream model.Stream, removal model.Removal) model.Removal {
	positions := tagPositions(stream)
	lacking := map[revisionKey]int{}
	key := func(tag string, revision model.Revision) revisionKey {
		return revisionKey{tagKey{name: tag}, idOf(revision)}
	}
	for _, t := range removal.Tags {
		for _, revision := range t.Before.Revisions {
			lacking[key(t.Before.Name, revision)]++
		}
		if i, ok := positions[t.Before.Name]; ok {
			for _, revision := range stream.Tags[i].Revisions {
				lacking[key(t.Before.Name, revision)]--
			}
		}
	}
	return removal.Where(func(t model.Tag, position int) bool {
		at := key(t.Name, t.Revisions[position])
		lacking[at]--
		return lacking[at] >= 0
	})
}

// PutBack returns the stream's tags with the missing revisions of a removal in
// their old order. What was pushed since stays in front. A spec entry comes
// back only with the newest revision, and only if the tag has not been reused.
func PutBack(stream model.Stream, removal model.Removal) []model.Tag {
	tags, positions := slices.Clone(stream.Tags), tagPositions(stream)
	for _, removed := range Missing(stream, removal).Tags {
		i, exists := positions[removed.Before.Name]
		if !exists {
			i, tags = len(tags), append(tags, model.Tag{Name: removed.Before.Name})
		}
		t := &tags[i]
		t.Revisions = mergeHistory(t.Revisions, removed)
		if t.Spec == nil && t.Revisions[0].Is(removed.Before.Revisions[0]) {
			t.Spec = removed.Before.Spec
		}
	}
	return tags
}

// mergeHistory merges the removed revisions into the current ones, from the oldest up.
func mergeHistory(current []model.Revision, removed model.TagRemoval) []model.Revision {
	known := map[revisionID]bool{}
	for _, revision := range removed.Before.Revisions {
		known[idOf(revision)] = true
	}
	merged := make([]model.Revision, 0, len(current)+len(removed.Removed))
	takeDownTo := func(length int) {
		for ; len(current) > length; current = current[:len(current)-1] {
			merged = append(merged, current[len(current)-1])
		}
	}
	for position, revision := range slices.Backward(removed.Before.Revisions) {
		if _, gone := slices.BinarySearch(removed.Removed, position); !gone {
			if at := lastIndex(current, revision); at >= 0 {
				takeDownTo(at)
			}
			continue
		}
		// Revisions that this removal does not know were put back from another journal.
		// The older ones stay behind, except for the newest: passing it would move the tag.
		for n := len(current); n > 1 && !known[idOf(current[n-1])] && current[n-1].Created.Before(revision.Created); n-- {
			takeDownTo(n - 1)
		}
		merged = append(merged, revision)
	}
	takeDownTo(0)
	slices.Reverse(merged)
	if slices.Equal(merged, removed.Before.Revisions) {
		// A run merges all its removals at once, so sharing this saves a copy of every stream.
		return slices.Clip(removed.Before.Revisions)
	}
	return merged
}

func lastIndex(revisions []model.Revision, wanted model.Revision) int {
	for i, revision := range slices.Backward(revisions) {
		if revision.Is(wanted) {
			return i
		}
	}
	return -1
}
