package images

import (
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// quickUpTo is the most entries for which facts are worked out within the key, so that nothing flickers.
const quickUpTo = 5000

// slowFacts holds what takes time in step with the cluster.
type slowFacts struct {
	group   screen.Later[groupKey, groupFacts]
	matches screen.Later[matchesKey, matchTotals]
	// clone is the review at a version. The background reads it, and nothing changes it.
	clone screen.Later[int, *prune.Review]
	// outdatingEdits counts the edits, except those within the rows that matches sums up.
	outdatingEdits int
}

type groupKey struct {
	group   prune.Group
	version int
}

// matchesKey has no version, since the totals of some rows do not depend on their
// order or on their own toggles.
type matchesKey struct {
	selection      uint64
	outdatingEdits int
}

func (r *reviewer) matchesKey() matchesKey {
	return matchesKey{r.listed.selection, r.slow.outdatingEdits}
}

// matchTotals is the size of what a filter finds, and what deleting all of it frees.
type matchTotals struct{ size, frees int64 }

// Prefetch implements screen.Prefetcher.
func (r *reviewer) Prefetch() {
	id, hasRow := r.list.Current()
	needsGroup := hasRow && r.Opens(id) && r.review.Len() > quickUpTo
	needsMatches := hasRow && r.listed.filter != "" && r.listed.filter == r.list.Filter && !r.slow.matches.Has(r.matchesKey())
	if !needsGroup && !needsMatches || !r.cloneIsCurrent() {
		return
	}
	review, rows := r.slow.clone.Value, r.list.Rows
	if g := prune.Group(id); needsGroup {
		r.slow.group.Want(r.app.Background, groupKey{g, r.version}, func() groupFacts { return newGroupFacts(review, g) })
	}
	if needsMatches {
		r.slow.matches.Want(r.app.Background, r.matchesKey(), func() matchTotals { return newMatchTotals(review, entriesOf(rows)) })
	}
}

// cloneIsCurrent starts a clone if it is not. Keys wait for that, as they would change what it reads.
func (r *reviewer) cloneIsCurrent() bool {
	r.slow.clone.Want(r.app.Await, r.version, r.review.Clone)
	return r.slow.clone.Has(r.version)
}

func (r *reviewer) groupFacts(g prune.Group) (_ groupFacts, ready bool) {
	if r.review.Len() <= quickUpTo {
		return newGroupFacts(r.review, g), true
	}
	return r.slow.group.Value, r.slow.group.Has(groupKey{g, r.version})
}

func newMatchTotals(review *prune.Review, entries []prune.Entry) matchTotals {
	size := review.SizeOf(entries)
	marked := review.Clone()
	marked.Mark(entries)
	withThem := marked.Summary().FreedBytes
	kept := review.Clone()
	kept.Keep(slices.DeleteFunc(entries, func(e prune.Entry) bool { return review.Row(e).Verdict != model.VerdictDelete }))
	return matchTotals{size: size, frees: withThem - kept.Summary().FreedBytes}
}

func (r *reviewer) writeMatches(s *layout.Block) {
	if r.listed.filter == "" || len(r.list.Rows) == 0 {
		return
	}
	l := layout.Line{layout.Strong.Of(text.Count(len(r.list.Rows), "revision"))}
	if totals := r.slow.matches.Value; r.slow.matches.Has(r.matchesKey()) {
		l = append(l, layout.Plain.Of(", "+text.Size(totals.size)+". Deleting all ("), layout.Accent.Of("D"), layout.Plain.Of(") frees "), layout.Strong.Of(text.Size(totals.frees)), layout.Plain.Of("."))
	}
	s.Flow(l)
}
