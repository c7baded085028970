package report

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// totals adds up what goes from a namespace, or from one stream of it.
type totals struct {
	namespace, stream string
	// streams divides a namespace's totals, in the order of the plan.
	streams                          []*totals
	oldest, newest                   time.Time
	revisions, tags, moved, untagged int
	frees, largest                   int64
}

func (t *totals) add(r removal) {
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

// namespaceTotals holds each namespace that loses something.
type namespaceTotals map[string]*totals

func addUp(going iter.Seq[removal]) (byNamespace namespaceTotals, total totals) {
	byNamespace = namespaceTotals{}
	byStream := map[model.StreamName]*totals{}
	for r := range going {
		namespace := r.Stream.Namespace
		if byNamespace[namespace] == nil {
			byNamespace[namespace] = &totals{namespace: namespace}
		}
		if byStream[r.Stream] == nil {
			byStream[r.Stream] = &totals{stream: r.Stream.Name}
			byNamespace[namespace].streams = append(byNamespace[namespace].streams, byStream[r.Stream])
		}
		byStream[r.Stream].add(r)
		byNamespace[namespace].add(r)
		total.add(r)
	}
	return byNamespace, total
}

func (t namespaceTotals) largestFirst() []*totals {
	return slices.SortedFunc(maps.Values(t), func(a, b *totals) int {
		return cmp.Or(cmp.Compare(b.frees, a.frees), compareNamespaces(a.namespace, b.namespace))
	})
}
