package suggest

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/prune"
)

type proposer struct {
	review          *prune.Review
	goal            int64
	everyFamily     bool
	fewestRevisions int
	candidates      []*candidate
}

func (p *proposer) ways() []Way {
	revisions := p.review.Policy().KeepTagRevisions
	keep, lowered, missing := defaultKeep, revisions, p.goal-p.review.Summary().FreedBytes
	if missing > 0 {
		keep, lowered = p.mildest()
	} else if p.everyFamily {
		missing = math.MaxInt64
	}
	p.sortLargestFirst(keep)

	// Ways are picked from the top until they free what is missing.
	t := newTrial(p.review)
	var ways []Way
	add := func(way Way, picked bool) {
		way.Picked, way.Gain = picked, gainOf(t.Trial, func() { t.follow(t.add(way)) })
		ways, missing = append(ways, way), missing-max(0, way.Bytes)
	}
	for _, c := range p.candidates {
		if missing > 0 {
			add(c.way(keep), true)
		} else {
			add(c.way(min(keep, defaultKeep)), false)
		}
	}
	if revisions > p.fewestRevisions {
		add(Way{KeepTagRevisions: min(lowered, revisions-1)}, lowered < revisions)
	}
	return slices.DeleteFunc(p.withoutUseless(ways), func(w Way) bool { return !w.Picked && w.Revisions <= 0 })
}

// withoutUseless unpicks the ways that add no bytes, unless a later one needs them.
func (p *proposer) withoutUseless(ways []Way) []Way {
	for _, useless := range []func(Way) bool{
		func(w Way) bool { return w.Picked && w.Bytes <= 0 },
		func(w Way) bool { return w.Picked && w.Revisions <= 0 },
	} {
		if !slices.ContainsFunc(ways, useless) {
			continue
		}
		fewer := slices.Clone(ways)
		for i, way := range ways {
			fewer[i].Picked = way.Picked && !useless(way)
		}
		if fewer = Measure(p.review, fewer); Total(fewer) >= Total(ways) {
			return fewer
		}
	}
	return ways
}

// mildest returns the most revisions, and then the most tags, that can be kept.
// Every family keeps as many tags, so that no team pays for the others.
func (p *proposer) mildest() (keep, revisions int) {
	t, now := newTrial(p.review), p.review.Policy().KeepTagRevisions
	known := map[[2]int]int64{}
	freed := func(keep, revisions int) int64 {
		if _, found := known[[2]int{keep, revisions}]; !found {
			ways := seq.MapSlice(p.candidates, func(c *candidate) Way { return c.way(keep) })
			known[[2]int{keep, revisions}] = t.freedBy(append(ways, Way{KeepTagRevisions: revisions}))
		}
		return known[[2]int{keep, revisions}]
	}
	mostTags := func(revisions int, goal int64) int {
		return keepLadder[sort.Search(len(keepLadder)-1, func(i int) bool { return freed(keepLadder[i], revisions) >= goal })]
	}
	if keep = mostTags(now, p.goal); freed(keep, now) >= p.goal {
		return keep, now
	}
	fewestRevisions := min(now, p.fewestRevisions)
	goal := min(p.goal, freed(keep, fewestRevisions))
	revisions = now - sort.Search(now-fewestRevisions, func(fewer int) bool { return freed(keep, now-fewer) >= goal })
	if freed(keepLadder[len(keepLadder)-2], revisions) < goal { // the usual case, which needs no search
		return keep, revisions
	}
	return mostTags(revisions, goal), revisions
}

// sortLargestFirst keeps a namespace's families together: where an image has a tag
// in two of them, neither frees it alone.
func (p *proposer) sortLargestFirst(keep int) {
	totals, own := map[prune.Group]int64{}, map[*candidate]int64{}
	for _, c := range p.candidates {
		own[c] = c.estimate(keep)
		totals[c.namespace] += own[c]
	}
	slices.SortStableFunc(p.candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(totals[b.namespace], totals[a.namespace]), cmp.Compare(a.namespace, b.namespace), cmp.Compare(own[b], own[a]))
	})
}
