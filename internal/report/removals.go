package report

import (
	"cmp"
	"iter"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// effect is what a removal does to its tag.
type effect uint8

const (
	tagStays effect = iota
	tagGoes
	tagMoves // its newest revision goes, so it comes to name an older image
	noTag
)

// removal is a revision or an untagged image that goes.
type removal struct {
	model.PlanRevision
	effect effect
}

// removals yields what goes, by namespace. It holds one tag's revisions at a
// time, and the untagged images, which the plan orders by digest.
func removals(plan model.Plan) iter.Seq[removal] {
	var untagged []removal
	for image := range plan.Images {
		if image.Untagged && image.Action == model.Delete {
			untagged = append(untagged, removal{PlanRevision: untaggedRow(image), effect: noTag})
		}
	}
	slices.SortStableFunc(untagged, func(a, b removal) int {
		return cmp.Or(compareNamespaces(a.Stream.Namespace, b.Stream.Namespace), a.Stream.Compare(b.Stream), b.Created.Compare(a.Created))
	})
	return func(yield func(removal) bool) {
		rest := untagged
		for r := range taggedRemovals(plan.Revisions) {
			for ; len(rest) > 0 && compareNamespaces(rest[0].Stream.Namespace, r.Stream.Namespace) < 0; rest = rest[1:] {
				if !yield(rest[0]) {
					return
				}
			}
			if !yield(r) {
				return
			}
		}
		slices.Values(rest)(yield)
	}
}

// compareNamespaces puts the images of no namespace last.
func compareNamespaces(a, b string) int {
	if a == "" || b == "" {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

func taggedRemovals(revisions iter.Seq[model.PlanRevision]) iter.Seq[removal] {
	return func(yield func(removal) bool) {
		for tag := range seq.Runs(revisions, sameTag) {
			someStay := slices.ContainsFunc(tag, func(r model.PlanRevision) bool { return r.Action != model.Delete })
			for _, r := range tag {
				going := removal{PlanRevision: r}
				if !someStay {
					going.effect = tagGoes
				} else if r.Position == 1 {
					going.effect = tagMoves
				}
				if r.Action == model.Delete && !yield(going) {
					return
				}
			}
		}
	}
}

func sameTag(a, b model.PlanRevision) bool { return a.Stream == b.Stream && a.Tag == b.Tag }
