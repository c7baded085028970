package report

import (
	"cmp"
	"iter"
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
	// frees is the figure of the screen, with the layers that its rows share.
	frees, largest int64
}

func (t *totals) add(r removal) {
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

func addUp(going iter.Seq[removal], all []model.PlanNamespace) (bySection namespaceTotals, total totals) {
	bytes := map[string]model.PlanNamespace{}
	for _, n := range all {
		bytes[n.Name] = n
	}
	type sectionStream struct {
		section string
		stream  model.StreamName
	}
	bySection, byStream := namespaceTotals{}, map[sectionStream]*totals{}
	for r := range going {
		section, stream := r.section, sectionStream{r.section, r.Stream}
		if bySection[section] == nil {
			bySection[section] = &totals{namespace: section, frees: bytes[section].Freed}
		}
		if byStream[stream] == nil {
			byStream[stream] = &totals{stream: cmp.Or(r.Stream.String(), "(no stream)"), frees: bytes[section].FreedByStream[r.Stream]}
			bySection[section].streams = append(bySection[section].streams, byStream[stream])
		}
		byStream[stream].add(r)
		bySection[section].add(r)
		total.add(r)
	}
	return bySection, total
}
