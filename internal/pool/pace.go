package pool

import (
	"slices"
	"time"
)

// pace chooses how many requests may be in flight. It doubles that number until
// the servers object, and from then on adds one for each quiet round. A 429
// halves it, and a round that is much slower than the best takes a quarter off.
type pace struct {
	limit, ceiling int
	cautious       bool
	// round holds the latencies since the limit last changed.
	round []time.Duration
	// best is the lowest median of a round of this kind of request.
	best time.Duration
	// stale counts the requests that were sent before the last cut.
	stale int
}

const (
	firstLimit = 8
	// slowFloor is the least that latency alone brings the limit down to.
	slowFloor = 4
	// noise is a rise in latency that says nothing about load.
	noise = 10 * time.Millisecond
)

func newPace(ceiling int) pace { return pace{limit: min(firstLimit, ceiling), ceiling: ceiling} }

// restart forgets the latencies, since another kind of request has others.
func (p *pace) restart() { p.round, p.best = nil, 0 }

func (p *pace) observe(latency time.Duration, throttled bool) {
	switch {
	case p.stale > 0:
		p.stale--
	case throttled:
		p.cut(max(1, p.limit/2))
	default:
		p.round = append(p.round, latency)
		if len(p.round) >= max(p.limit, firstLimit) {
			p.endRound()
		}
	}
}

func (p *pace) endRound() {
	slices.Sort(p.round)
	median := p.round[len(p.round)/2]
	p.round = p.round[:0]
	// If it is still slow at the floor, the slowness is not of our making.
	if p.best == 0 || median < p.best || p.limit <= slowFloor {
		p.best = median
	}
	switch {
	case median > 2*p.best+noise:
		p.cut(max(slowFloor, p.limit*3/4))
	case p.cautious:
		p.limit = min(p.ceiling, p.limit+1)
	default:
		p.limit = min(p.ceiling, 2*p.limit)
	}
}

func (p *pace) cut(limit int) {
	p.stale, p.limit, p.cautious, p.round = p.limit-1, limit, true, p.round[:0]
}
