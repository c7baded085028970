package format

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// tally adds up what goes from a namespace, or from one stream of it.
type tally struct {
	namespace, stream string
	// streams divides a namespace's tally, in the order of the plan.
	streams                          []*tally
	oldest, newest                   time.Time
	revisions, tags, moved, untagged int
	frees, largest                   int64
}

func (t *tally) add(r removal) {
	t.frees += r.Frees
	t.largest = max(t.largest, r.Size)
	if t.oldest.IsZero() || r.Created.Before(t.oldest) {
		t.oldest = r.Created
	}
	if r.Created.After(t.newest) {
		t.newest = r.Created
	}
	switch {
	case r.effect == noTag:
		t.untagged++
		return
	case r.effect == tagGoes && r.Position == 1:
		t.tags++
	case r.effect == tagMoves:
		t.moved++
	}
	t.revisions++
}

// tallies holds each namespace that loses something.
type tallies map[string]*tally

func tallyUp(going iter.Seq[removal]) (byNamespace tallies, total tally) {
	byNamespace = tallies{}
	byStream := map[model.StreamName]*tally{}
	for r := range going {
		namespace := r.Stream.Namespace
		if byNamespace[namespace] == nil {
			byNamespace[namespace] = &tally{namespace: namespace}
		}
		if byStream[r.Stream] == nil {
			byStream[r.Stream] = &tally{stream: r.Stream.Name}
			byNamespace[namespace].streams = append(byNamespace[namespace].streams, byStream[r.Stream])
		}
		byStream[r.Stream].add(r)
		byNamespace[namespace].add(r)
		total.add(r)
	}
	return byNamespace, total
}

func (t tallies) largestFirst() []*tally {
	return slices.SortedFunc(maps.Values(t), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.frees, a.frees), compareNamespaces(a.namespace, b.namespace))
	})
}
