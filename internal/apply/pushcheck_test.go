package apply

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

func TestAPushThatMayBeBrokenIsNamedAndFailsTheRun(t *testing.T) {
	// reusing plays a push that needs a's layer. It must be named with its stream.
	reusing := func(arrange func(s *scenario, push func())) func(*scenario) {
		return func(s *scenario) {
			image := s.image(s.web, s.a.layers[0])
			arrange(s, func() { s.pushWeb(image) })
			s.run()
			s.wantFailure("shop/web:new@" + image.digest.Short() + " may be broken: it needs the blob " + s.a.layers[0].Short())
			if told := slices.DeleteFunc(s.result.Failed, func(e model.Event) bool { return !strings.Contains(e.Err.Error(), "may be broken") }); len(told) != 1 {
				s.t.Errorf("it names %v", told)
			}
		}
	}
	// arrivesAfter lets the push show only to a look that comes so long after the last delete.
	arrivesAfter := func(s *scenario, lag time.Duration, push func()) {
		var lastDelete time.Time
		s.onImage = func(model.Digest) error { lastDelete = time.Now(); return nil }
		s.onLastLook = once(func() {
			if time.Since(lastDelete) >= lag {
				push()
			}
		})
	}
	runScenarios(t, map[string]func(*scenario){
		"the delete is in flight": reusing(func(s *scenario, push func()) { s.onBlob = at(s.a.layers[0], push) }),
		"the watch is behind": reusing(func(s *scenario, push func()) {
			s.onBlob = at(s.a.layers[0], func() { s.deafen(); push() })
		}),
		"the delete gets no answer": reusing(func(s *scenario, push func()) {
			s.onBlob = func(model.Digest) error { return errFlaky }
			s.onLastLook = once(push)
		}),
		"the run is interrupted": reusing(func(s *scenario, push func()) {
			s.onBlob = at(s.a.layers[0], func() { s.cancel(); push() })
		}),
		"its Image comes after the last delete": reusing(func(s *scenario, push func()) { arrivesAfter(s, time.Second, push) }),
		"and later still on slow servers": reusing(func(s *scenario, push func()) {
			s.onBlob = at(s.a.digest, func() { time.Sleep(2 * time.Second) })
			arrivesAfter(s, 5*time.Second, push)
		}),
		"a push by digest": func(s *scenario) {
			image := s.image(s.web, s.a.layers[0])
			s.onLastLook = once(func() { s.register(image) })
			s.run()
			s.wantFailure("shop/web@"+image.digest.Short(), "push again")
		},
		"a push by digest of what was deleted": func(s *scenario) {
			s.onLastLook = once(func() { s.register(s.a) })
			s.run()
			s.wantFailure("shop/app@" + s.a.digest.Short())
		},
		"an index over a deleted image": func(s *scenario) {
			s.onLastLook = once(func() { s.pushWeb(&worldImage{digest: s.unique(), children: []model.Digest{s.a.digest}}) })
			s.run()
			s.wantFailure("shop/web:new@", "the manifest "+s.a.digest.Short()+" of its platform")
		},
		"a tag of a deleted Image, whose blobs stay": func(s *scenario) {
			s.job.Policy.KeepBlobs = true
			s.onLastLook = once(func() { s.tag(s.web, "copy", s.a.digest, nil) })
			s.run()
			s.wantFailure("shop/web:copy@", "the Image "+s.a.digest.Short())
		},
	})
}

func TestAHarmlessPushFailsNoRun(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){
		"it shares no layer": func(s *scenario) {
			s.onLastLook = once(func() { s.tag(s.web, "new", s.push(s.image(s.web)), nil) })
			s.run()
			s.wantSuccess()
		},
		"an index names itself": func(s *scenario) {
			digest := s.unique()
			s.onLastLook = once(func() { s.register(&worldImage{digest: digest, children: []model.Digest{digest}}) })
			s.run()
			s.wantSuccess()
		},
		"it makes the Image anew, and no blob was deleted": func(s *scenario) {
			s.job.Policy.KeepBlobs = true
			s.onLastLook = once(func() { s.tag(s.web, "again", s.push(s.a), nil) })
			s.run()
			if s.err != nil {
				s.t.Error(s.err)
			}
		},
		"what the run left half deleted is no push": func(s *scenario) {
			s.onBlob = at(s.a.layers[0], s.cancel)
			s.run()
			if len(s.result.Failed) > 0 {
				s.t.Error(s.result.Failed)
			}
		},
	})
}

func TestARunThatCannotLookAfterwardsLeavesItToTheNext(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){"the API is down": func(s *scenario) {
		image := s.image(s.web, s.a.layers[0])
		s.onBlob = at(s.a.layers[0], func() {
			s.cancel()
			time.Sleep(time.Second)
			s.pushWeb(image)
		})
		s.onLastLook = func() error { return errFlaky }
		s.run()
		s.wantFailure("cannot check whether a push lost a layer", "image "+image.digest.Short()+" may be broken")

		s.onLastLook = nil
		s.prepare()
		s.run()
		if warned := s.result.Warned; len(warned) != 1 || !strings.Contains(warned[0].Err.Error(), "shop/web:new@"+image.digest.Short()) {
			s.t.Errorf("the next run warns of %v", warned)
		}
	}})
}
