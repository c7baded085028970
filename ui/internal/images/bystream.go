package images

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// lossesByStream has a row for each stream that loses something, the largest saving first.
func lossesByStream(review *prune.Review) (rows []layout.Line) {
	all := review.Group(prune.Cluster)
	var streams []prune.GroupInfo
	for _, namespace := range all.Children {
		for _, g := range review.Group(namespace).Children {
			if stream := review.Group(g); stream.Deleted > 0 {
				streams = append(streams, stream)
			}
		}
	}
	slices.SortStableFunc(streams, func(a, b prune.GroupInfo) int { return cmp.Compare(b.Freed, a.Freed) })
	shared := all.Freed
	for _, stream := range streams {
		name := stream.Name
		if !stream.Untagged {
			name = review.Row(stream.First).Stream.String()
		}
		rows = append(rows, layout.Line{deletedSize(stream.Freed), layout.Plain.Of(name), layout.Plain.Of(describeLoss(review, stream))})
		shared -= stream.Freed
	}
	if shared > 0 {
		rows = append(rows, layout.Line{deletedSize(shared), layout.Faint.Of(sharedName), layout.Faint.Of("layers of several streams")})
	}
	return rows
}

// describeLoss returns "95 of 106 tags, 4d to 120d old", or counts the revisions
// of the tags that are kept.
func describeLoss(review *prune.Review, stream prune.GroupInfo) string {
	type tagLoss struct{ revisions, deleted int }
	tags := map[string]tagLoss{}
	newest, oldest := time.Duration(1<<63-1), time.Duration(0)
	for e := stream.First; e < stream.End; e++ {
		row := review.Row(e)
		tag := tags[row.Tag]
		tag.revisions++
		if row.Verdict == model.VerdictDelete {
			tag.deleted++
			if age := review.Snapshot().Taken.Sub(row.Created); row.Age != model.AgeUnknown {
				newest, oldest = min(newest, age), max(oldest, age)
			}
		}
		tags[row.Tag] = tag
	}
	removed, others := 0, 0
	for _, tag := range tags {
		if tag.deleted == tag.revisions {
			removed++
		} else {
			others += tag.deleted
		}
	}
	var what string
	switch {
	case stream.Untagged:
		what = text.Count(stream.Deleted, "untagged image")
	case removed == 0:
		what = text.Number(others) + " of " + text.Count(int(stream.End-stream.First), "revision")
	case others == 0:
		what = text.Number(removed) + " of " + text.Count(len(tags), "tag")
	default:
		what = text.Number(removed) + " of " + text.Count(len(tags), "tag") + " and " + text.Count(others, "more revision")
	}
	if newest > oldest { // no age is known
		return what
	}
	return what + ", " + strings.Join(slices.Compact([]string{text.Age(newest), text.Age(oldest)}), " to ") + " old"
}

// namedByHandFirst orders removed tags, and says how many to name: every one that
// a person may miss, and a few of those that a machine made.
func namedByHandFirst(tags []string) (ordered []string, named int) {
	const few = 3
	var byMachine []string
	for _, tag := range tags {
		if suggest.MachineNamed(tag) {
			byMachine = append(byMachine, tag)
		} else {
			ordered = append(ordered, tag)
		}
	}
	return append(ordered, byMachine...), len(ordered) + few
}
