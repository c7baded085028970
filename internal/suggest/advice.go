package suggest

import (
	"cmp"
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// unusedAfter is how long a stream must have had no push to count as unused.
const unusedAfter = 180 * 24 * time.Hour

// Topic is what a piece of advice is about.
type Topic string

// The topics.
const (
	RuledTags     Topic = "ruled-tags"
	UnusedStreams Topic = "unused-streams"
	ReleaseTags   Topic = "release-tags"
	IdleWorkloads Topic = "idle-workloads"
)

// Advice is space that only a person can decide to give up, so it is never picked.
type Advice struct {
	Topic Topic `json:"topic"`
	// Bytes is the most that it can add to the review's own plan.
	Bytes int64 `json:"bytes"`
	// Summary completes "these bytes are", and Next says what to do.
	Summary string `json:"summary"`
	Next    string `json:"next"`
	// Subjects are where the bytes are, largest first.
	Subjects []Subject `json:"subjects,omitempty"`
}

// Subject is a stream or a rule, with the bytes that are its alone.
type Subject struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// holding collects the entries that one piece of advice would delete.
type holding struct {
	entries []prune.Entry
	tags    int
	bytes   map[string]int64
}

// add takes a tag whole, unless something needs it.
func (h *holding) add(review *prune.Review, subject string, t tag) {
	if t.needed || review.Row(t.first).Verdict == model.VerdictDelete {
		return
	}
	h.tags++
	if h.bytes == nil {
		h.bytes = map[string]int64{}
	}
	for e := t.first; e < t.end; e++ {
		row := review.Row(e)
		h.entries, h.bytes[subject] = append(h.entries, e), h.bytes[subject]+row.Stored-row.Frees
	}
}

func (h *holding) advice(review *prune.Review, topic Topic, summary, next string) Advice {
	advice := Advice{Topic: topic, Summary: summary, Next: next}
	if h.tags == 0 {
		return advice
	}
	marked := review.Clone()
	marked.Mark(h.entries)
	advice.Bytes = marked.Summary().FreedBytes - review.Summary().FreedBytes
	for name, bytes := range h.bytes {
		advice.Subjects = append(advice.Subjects, Subject{name, bytes})
	}
	slices.SortFunc(advice.Subjects, func(a, b Subject) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) })
	return advice
}

func advise(review *prune.Review, streams []stream) []Advice {
	var ruled, unused, releases holding
	for _, s := range streams {
		name, isUnused := s.name.String(), s.isUnused(review)
		for _, t := range s.tags {
			switch {
			case isUnused:
				unused.add(review, name, t)
			case t.kind == Release:
				releases.add(review, name, t)
			case t.kind.MachineMade():
				if rule := s.ruleOf(t); rule != nil {
					ruled.add(review, cmp.Or(rule.Source, "the command line"), t)
				}
			}
		}
	}
	idleBytes, idle := review.IdleCost()
	return slices.DeleteFunc([]Advice{
		ruled.advice(review, RuledTags, "in "+text.Count(ruled.tags, "machine-made tag")+" that your own rules keep",
			"A tag follows the first rule that matches it, so no new rule reaches these. To free some, lower the limits of those rules."),
		unused.advice(review, UnusedStreams, "in "+text.Count(len(unused.bytes), "stream")+" with no workload, and no push for "+text.Age(unusedAfter),
			"Ask their owners: something outside this cluster may still pull them."),
		releases.advice(review, ReleaseTags, "in "+text.Count(releases.tags, "release tag")+" that no workload uses",
			"A customer or a rollback may need a release. If old ones may go, write a rule for them yourself."),
		{
			Topic: IdleWorkloads, Bytes: idleBytes, Summary: "held only by " + text.Count(idle, "idle workload"),
			Next: "They are scaled to 0, suspended or finished, or hold these images for a rollback. The Workloads tab lists them, and how to release each.",
		},
	}, func(a Advice) bool { return a.Bytes <= 0 })
}

// isUnused is false where an age is unknown.
func (s stream) isUnused(review *prune.Review) bool {
	return !slices.ContainsFunc(s.tags, func(t tag) bool {
		pushed := review.Row(t.first).Created
		return pushed.IsZero() || review.Snapshot().Taken.Sub(pushed) < unusedAfter || t.needed
	})
}
