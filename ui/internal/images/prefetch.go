package images

import (
	"github.com/prune-review/prune-review/internal/text"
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
}

type groupKey struct {
	group   prune.Group
	version int
}

type matchesKey struct {
	listOptions
	version int
}

// matchTotals is the size of what a filter finds, and what deleting all of it frees.
type matchTotals struct{ size, frees int64 }

// Prefetch implements screen.Prefetcher.
func (r *reviewer) Prefetch() {
	id, hasRow := r.list.Current()
	needsGroup := hasRow && r.Opens(id) && r.review.Len() > quickUpTo
	needsMatches := hasRow && r.listed.filter != "" && r.listed.filter == r.list.Filter
	if !needsGroup && !needsMatches || !r.cloneIsCurrent() {
		return
	}
	review, rows := r.slow.clone.Value, r.list.Rows
	if g := prune.Group(id); needsGroup {
		r.slow.group.Want(r.app.Background, groupKey{g, r.version}, func() groupFacts { return newGroupFacts(review, g) })
	}
	if needsMatches {
		r.slow.matches.Want(r.app.Background, matchesKey{r.listed.listOptions, r.version}, func() matchTotals { return newMatchTotals(review, entriesOf(rows)) })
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
	trial := review.Clone()
	trial.Mark(entries)
	withThem := trial.Summary().FreedBytes
	trial.Keep(entries)
	return matchTotals{size: review.SizeOf(entries), frees: withThem - trial.Summary().FreedBytes}
}

func (r *reviewer) writeMatches(s *layout.Block) {
	if r.listed.filter == "" || len(r.list.Rows) == 0 {
		return
	}
	l := layout.Line{layout.Strong.Of(text.Count(len(r.list.Rows), "revision"))}
	if totals := r.slow.matches.Value; r.slow.matches.Has(matchesKey{r.listed.listOptions, r.version}) {
		l = append(l, layout.Plain.Of(", "+text.Size(totals.size)+". Deleting all ("), layout.Accent.Of("D"), layout.Plain.Of(") frees "), layout.Strong.Of(text.Size(totals.frees)), layout.Plain.Of("."))
	}
	s.Flow(l)
}
