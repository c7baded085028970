package suggest

import "github.com/prune-review/prune-review/prune"

// defaultKeep is how many tags a rule keeps where no goal decides.
const defaultKeep = 10

// keepLadder holds the counts of tags that a rule may keep, mildest first.
var keepLadder = []int{1000, 500, 200, 100, 75, 50, 40, 30, 25, 20, 15, 10, 5, 3}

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
		p.candidates = append(p.candidates, candidatesIn(namespace, own)...)
	}
	proposal := Proposal{Advice: advise(review, streams)}
	if !review.Policy().OverSizeLimit {
		proposal.Ways = p.ways()
	}
	return proposal
}
