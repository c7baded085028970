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
	// section is its namespace, or its group of untagged images, as on the screen.
	section string
}

// removals yields what goes, by namespace, and then the untagged images. It holds one tag's
// revisions at a time.
func removals(plan model.Plan) iter.Seq[removal] {
	var untagged []removal
	for image := range plan.Images {
		if image.Untagged && image.Action == model.Delete {
			untagged = append(untagged, removal{PlanRevision: untaggedRow(image), effect: noTag, section: cmp.Or(image.Group, "(untagged)")})
		}
	}
	slices.SortStableFunc(untagged, func(a, b removal) int {
		return cmp.Or(cmp.Compare(a.section, b.section), a.Stream.Compare(b.Stream), b.Created.Compare(a.Created))
	})
	return func(yield func(removal) bool) {
		for r := range taggedRemovals(plan.Revisions) {
			if !yield(r) {
				return
			}
		}
		slices.Values(untagged)(yield)
	}
}

func taggedRemovals(revisions iter.Seq[model.PlanRevision]) iter.Seq[removal] {
	return func(yield func(removal) bool) {
		for tag := range seq.Runs(revisions, sameTag) {
			someStay := slices.ContainsFunc(tag, func(r model.PlanRevision) bool { return r.Action != model.Delete })
			for _, r := range tag {
				going := removal{PlanRevision: r, section: r.Stream.Namespace}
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
