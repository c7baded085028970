package suggest

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// DefaultKeep is how many tags a rule keeps where no goal decides.
const DefaultKeep = 10

// KeepLadder returns the counts of tags that a rule may keep, mildest first.
func KeepLadder() []int { return []int{1000, 500, 200, 100, 75, 50, 40, 30, 25, 20, 15, 10, 5, 3} }

// Options say what to reach, and with what.
type Options struct {
	// Goal is the bytes that the whole plan should free, or 0.
	Goal int64
	// FixedRevisions is set when a flag gives the count of revisions, so that a policy cannot lower it.
	FixedRevisions bool
	// EveryFamily picks every rule that frees something, in place of a goal.
	EveryFamily bool
}

// Proposal is the ways to free more than a review does, least risky first.
type Proposal struct {
	Ways   []Way
	Advice []Advice
}

// Propose picks the mildest ways that reach the goal. If none do, it picks those
// that come nearest. With no goal it picks nothing.
func Propose(review *prune.Review, options Options) Proposal {
	p := proposer{review: review, goal: options.Goal, everyFamily: options.EveryFamily, fewestRevisions: 1}
	if options.FixedRevisions {
		p.fewestRevisions = review.Policy().KeepTagRevisions
	}
	var streams []stream
	for _, namespace := range review.Group(prune.Cluster).Children {
		own := readStreams(review, namespace)
		streams = append(streams, own...)
		for _, rule := range candidateRules(own) {
			p.candidates, p.namespaces = append(p.candidates, rule), append(p.namespaces, namespace)
		}
	}
	proposal := Proposal{Advice: advise(review, streams)}
	if !review.Policy().OverSizeLimit {
		proposal.Ways = p.ways()
	}
	return proposal
}

type proposer struct {
	review          *prune.Review
	goal            int64
	everyFamily     bool
	fewestRevisions int
	candidates      []model.TagRule
	namespaces      []prune.Group // by candidate
}

func (p *proposer) ways() []Way {
	revisions := p.review.Policy().KeepTagRevisions
	keep, lowered, missing := DefaultKeep, revisions, p.goal-p.review.Summary().FreedBytes
	if missing > 0 {
		keep, lowered = p.mildest()
	}
	ways := p.largestFirst(Measure(p.review, p.families(keep)))
	if revisions > p.fewestRevisions {
		ways = append(ways, Way{KeepTagRevisions: min(lowered, revisions-1)})
	}
	if missing > 0 {
		ways = p.pick(ways, missing, lowered < revisions)
	} else if p.everyFamily {
		ways = p.pick(ways, math.MaxInt64, false)
	}
	for _, way := range ways {
		if way.Rule != nil && !way.Picked {
			way.Rule.KeepTags = new(min(keep, DefaultKeep))
		}
	}
	return slices.DeleteFunc(Measure(p.review, ways), func(w Way) bool { return !w.Picked && w.Revisions <= 0 })
}

func (p *proposer) families(keep int) (ways []Way) {
	for _, rule := range p.candidates {
		rule.KeepTags = &keep
		ways = append(ways, Way{Rule: &rule})
	}
	return ways
}

// mildest returns the most revisions, and then the most tags, that can be kept.
// Every family keeps as many tags, so that no team pays for the others.
func (p *proposer) mildest() (keep, revisions int) {
	t, ladder, now := newTrial(p.review), KeepLadder(), p.review.Policy().KeepTagRevisions
	freed := func(keep, revisions int) int64 {
		return t.freedBy(append(p.families(keep), Way{KeepTagRevisions: revisions}))
	}
	fewestTags, fewestRevisions := slices.Min(ladder), min(now, p.fewestRevisions)
	goal := p.goal
	revisions = now
	if freed(fewestTags, now) < goal {
		goal = min(goal, freed(fewestTags, fewestRevisions))
		revisions -= sort.Search(now-fewestRevisions, func(fewer int) bool { return freed(fewestTags, now-fewer) >= goal })
	}
	return ladder[sort.Search(len(ladder)-1, func(i int) bool { return freed(ladder[i], revisions) >= goal })], revisions
}

// largestFirst keeps a namespace's families together: where an image has a tag
// in two of them, neither frees it alone.
func (p *proposer) largestFirst(families []Way) []Way {
	totals, namespaces := map[prune.Group]int64{}, map[*model.TagRule]prune.Group{}
	for i, way := range families {
		totals[p.namespaces[i]] += way.Bytes
		namespaces[way.Rule] = p.namespaces[i]
	}
	slices.SortStableFunc(families, func(a, b Way) int {
		x, y := namespaces[a.Rule], namespaces[b.Rule]
		return cmp.Or(cmp.Compare(totals[y], totals[x]), cmp.Compare(x, y), cmp.Compare(b.Bytes, a.Bytes))
	})
	return families
}

// pick takes ways from the top until they free what is missing. It leaves out
// those that add nothing, unless a later one needs them.
func (p *proposer) pick(ways []Way, missing int64, withRevisions bool) []Way {
	ways = Measure(p.review, ways)
	needed, idle := slices.Clone(ways), false
	for i, way := range ways {
		if Total(ways[:i]) < missing && (way.Rule != nil || withRevisions) {
			ways[i].Picked, needed[i].Picked = way.Revisions > 0, way.Bytes > 0
			idle = idle || ways[i].Picked != needed[i].Picked
		}
	}
	if idle && Total(Measure(p.review, needed)) >= Total(ways) {
		return needed
	}
	return ways
}
