package apply

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/model"
)

const (
	deafWatch      bug = "the watch delivers nothing"
	resumingWatch  bug = "a watch that has ended does not say so"
	trustedBacklog bug = "a new watch is taken to be current"
	noLastLook     bug = "the look after the last blob returns the old snapshot"
	hastyLastLook  bug = "the look after the last blob does not wait for a slow push"
)

// races is how pushes race with one run.
type races struct {
	// With lagging, the watch is some requests behind, and so is the Image of a push.
	lagging bool
	backlog []model.Arrival
	deliver func(model.Arrival)
	// slowPush has passed the registry's check.
	slowPush *worldImage
	// round is set once the cluster was listed under the present watch.
	round  context.Context
	hangUp func()
	// unchecked is set when the look after the last blob has failed.
	unchecked bool
	// shown holds the warnings that are printed at once, and so outlive a kill.
	shown string
}

func (s *servers) WatchOnce(ctx context.Context, from *model.Snapshot, arrived func(model.Arrival)) (func() error, error) {
	if err := s.serve(func() error { return nil }); err != nil {
		return nil, err
	}
	s.races.backlog, s.races.deliver = nil, arrived
	s.watcher = func(arrival model.Arrival) {
		switch {
		case s.bug == deafWatch:
		case s.races.lagging:
			s.races.backlog = append(s.races.backlog, arrival)
			if s.races.round != nil {
				s.excuse(arrival.Digests)
			}
		default:
			arrived(arrival)
		}
	}
	for i, arrival := range s.arrivals {
		version := from.StreamsVersion
		if arrival.Stream == (model.StreamName{}) {
			version = from.ImagesVersion
		}
		if since, _ := strconv.Atoi(version); i >= since {
			s.watcher(arrival)
		}
	}
	ended := make(chan struct{})
	s.races.hangUp = func() { close(ended) }
	return func() error {
		select {
		case <-ended:
			return errFlaky
		case <-ctx.Done():
			s.watcher, s.races.deliver, s.races.round = nil, nil, nil
			return nil
		}
	}, nil
}

func (s *servers) RefreshImages(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	last := s.races.deliver == nil
	if last && s.bug != hastyLastLook {
		s.finishSlowPush()
	}
	if s.dead || s.oneIn(3*s.faults) {
		s.races.unchecked = last
		return nil, errFlaky
	}
	if !last {
		s.races.round = ctx
	}
	if last && s.bug == noLastLook || !last && s.bug == trustedBacklog {
		return previous, nil
	}
	return s.snapshot(func() {}), nil
}

// race happens between two requests of a round.
func (s *servers) race() {
	round := s.races.round
	switch {
	case round == nil:
	case s.oneIn(6 * s.bustle):
		s.watcher, s.races.deliver, s.races.round = nil, nil, nil
		if s.bug != resumingWatch {
			s.races.hangUp()
			<-round.Done() // so that a seed repeats exactly
		}
	case !s.races.lagging:
	case s.oneIn(4):
		for _, arrival := range s.races.backlog {
			s.races.deliver(arrival)
		}
		s.races.backlog = nil
	case s.oneIn(8):
		s.finishSlowPush()
	case s.races.slowPush == nil:
		s.races.slowPush = s.build(pick(s.world, s.streams))
		s.store(s.races.slowPush)
		s.excuse(append([]model.Digest{s.races.slowPush.digest}, s.races.slowPush.layers...))
	}
}

func (s *servers) finishSlowPush() {
	if image := s.races.slowPush; image != nil {
		s.races.slowPush = nil
		s.register(image)
		s.tag(s.stream(image.origin), "slow", image.digest, nil)
	}
}

// excuse notes content that no run could know in time to be needed.
func (w *world) excuse(digests []model.Digest) {
	for _, digest := range digests {
		w.raced[digest] = true
		if i := slices.IndexFunc(w.made, func(image *worldImage) bool { return image.digest == digest }); i >= 0 {
			w.excuse(slices.Concat(w.made[i].layers, w.made[i].children))
		}
	}
}

func (s *servers) show(event model.Event) {
	if !s.dead && event.Kind == model.Warned && event.Step == model.StepCatchUp && strings.Contains(event.Err.Error(), "may be broken") {
		s.races.shown += event.Err.Error()
	}
}

// checkReported is the invariant that no image breaks unreported. A run that
// could not look leaves that to the next. What is reported is pushed again.
func (s *servers) checkReported(result model.Result, err error, hadEarlierDamage bool) {
	s.finishSlowPush()
	var told strings.Builder
	told.WriteString(s.races.shown)
	for _, event := range slices.Concat(result.Failed, result.Warned) {
		if message := event.Err.Error(); !s.dead && strings.Contains(message, "may be broken") {
			told.WriteString(message)
		}
	}
	mayStillTell := s.dead || s.races.unchecked || hadEarlierDamage && err != nil
	for _, listed := range s.broken() {
		switch {
		case strings.Contains(told.String(), "@"+listed.digest.Short()):
			if err == nil && !hadEarlierDamage {
				s.violate("the run broke %s, and did not fail", listed.digest.Short())
			}
			s.push(s.made[slices.IndexFunc(s.made, func(image *worldImage) bool { return image.digest == listed.digest })])
		case !mayStillTell:
			s.violate("%s:%s@%s broke unreported", listed.stream.Name, listed.tag, listed.digest.Short())
		}
	}
	if len(s.broken()) == 0 {
		orphans := s.orphans()
		maps.DeleteFunc(s.blobs, func(blob model.Digest, _ bool) bool { return orphans[blob] && s.raced[blob] })
		clear(s.raced)
	}
}

func (w *world) broken() []worldUser {
	return slices.DeleteFunc(w.listed(), func(listed worldUser) bool { return w.whole(listed.digest, nil) == nil })
}
