package apply

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

func runScenarios(t *testing.T, scenarios map[string]func(*scenario)) {
	t.Helper()
	for name, play := range scenarios {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { play(newScenario(t)) }) })
	}
}

// deafen makes the open watch deliver nothing more, without ending it.
func (s *scenario) deafen() { s.watcher = nil }

// loseWatch ends the open watch, and lets the run notice.
func (s *scenario) loseWatch() {
	hangUp := s.races.hangUp
	s.watcher, s.races.deliver, s.races.round = nil, nil, nil
	hangUp()
	synctest.Wait()
}

func TestWhatArrivedBeforeTheFirstBlobIsSparedThoughTheWatchIsBehind(t *testing.T) {
	arriving := func(arrive func(*scenario)) func(*scenario) {
		return func(s *scenario) {
			s.onList = once(func() { s.deafen(); arrive(s) })
			s.run()
			s.wantSuccess()
			if !s.blobs[s.a.layers[0]] || s.blobs[s.b.layers[0]] {
				s.t.Errorf("it deleted %v", s.sent)
			}
		}
	}
	runScenarios(t, map[string]func(*scenario){
		"an image with its layer": arriving(func(s *scenario) { s.push(s.image(s.web, s.a.layers[0])) }),
		"an index over it":        arriving(func(s *scenario) { s.push(&worldImage{digest: s.unique(), children: []model.Digest{s.a.digest}}) }),
		"a tag":                   arriving(func(s *scenario) { s.tag(s.web, "copy", s.a.digest, nil) }),
		"its Image, made anew":    arriving(func(s *scenario) { delete(s.images, s.a.digest); s.push(s.a) }),
	})
}

func TestNoBlobGoesWithoutAWatch(t *testing.T) {
	refusing := func(hook func(*scenario) *func() error) func(*scenario) {
		return func(s *scenario) {
			*hook(s) = func() error {
				if s.watches > 10 {
					s.t.Fatal("it never gives up")
				}
				return errFlaky
			}
			s.run()
			s.wantFailure("cannot watch")
			if len(s.sent) > 0 || s.watches != maxLostWatches {
				s.t.Errorf("it deleted %v, in %d rounds", s.sent, s.watches)
			}
		}
	}
	runScenarios(t, map[string]func(*scenario){
		"the watch is refused":    refusing(func(s *scenario) *func() error { return &s.onWatch }),
		"the list under it fails": refusing(func(s *scenario) *func() error { return &s.onList }),
		"it ends between two Images": func(s *scenario) {
			s.onImage = at(s.a.digest, s.loseWatch)
			s.run()
			s.wantSuccess()
			if s.watches != 2 || s.result.Counts.Images != 2 {
				s.t.Errorf("it deleted %d images, in %d rounds", s.result.Counts.Images, s.watches)
			}
		},
		"it ends after each blob": func(s *scenario) {
			s.onBlob = func(model.Digest) error { s.loseWatch(); return nil }
			s.run()
			s.wantSuccess()
			if len(s.sent) != 4 || s.watches != 5 || s.result.Counts.Images != 2 {
				s.t.Errorf("it deleted %v and %d images, in %d rounds", s.sent, s.result.Counts.Images, s.watches)
			}
		},
	})
}

func TestAnOldSnapshotDeletesNothing(t *testing.T) {
	// No watch tells of a workload, so only a new look can spare b.
	use := func(s *scenario) { s.users = append(s.users, worldUser{stream: s.app, digest: s.b.digest}) }
	spared := func(s *scenario) {
		s.run()
		s.wantSuccess()
		s.wantWhole(s.b)
	}
	runScenarios(t, map[string]func(*scenario){
		"it grows stale between two batches": func(s *scenario) {
			s.job.Batch, s.job.Stale = 1, time.Minute
			s.onImage = at(s.a.digest, func() { time.Sleep(61 * time.Second); use(s) })
			spared(s)
		},
		"the run is paused while it lists": func(s *scenario) {
			s.job.Stale = time.Minute
			s.onList = once(func() { time.Sleep(longestSuspension + time.Second); use(s) })
			spared(s)
		},
		"the run is paused between two blobs": func(s *scenario) {
			s.onBlob = at(s.a.digest, func() { time.Sleep(longestSuspension + time.Second); use(s) })
			spared(s)
		},
	})
}

func TestAFailedDeleteKeepsTheImageAndFailsTheRun(t *testing.T) {
	refuse := func(s *scenario, refused model.Digest) func(model.Digest) error {
		return func(digest model.Digest) error {
			if len(s.sent) > 10 {
				s.cancel()
			}
			if digest == refused {
				return model.ErrForbidden
			}
			return nil
		}
	}
	left := func(s *scenario) {
		if s.images[s.a.digest] == nil || s.images[s.b.digest] != nil || len(s.sent) != 4 {
			s.t.Errorf("it sent %v, and left %d images", s.sent, len(s.images))
		}
	}
	runScenarios(t, map[string]func(*scenario){
		"a blob": func(s *scenario) {
			s.job.Batch, s.job.Stale = 1, 0
			refusal := refuse(s, s.a.layers[0])
			s.onBlob = func(blob model.Digest) error { time.Sleep(time.Second); return refusal(blob) }
			s.run()
			s.wantFailure("error deleting blob")
			left(s)
		},
		"an Image": func(s *scenario) {
			s.onImage = refuse(s, s.a.digest)
			s.run()
			s.wantFailure("error deleting image")
			left(s)
		},
	})
}

func TestARegistryThatIsDownEndsTheRun(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){"every blob fails": func(s *scenario) {
		s.addLayers(s.a, 2*pool.MaxFailures)
		s.job.Batch = 1
		s.onBlob = func(model.Digest) error { return model.ErrForbidden }
		s.run()
		s.wantFailure("failures in a row")
		if len(s.sent) != pool.MaxFailures {
			s.t.Errorf("it sent %d deletes", len(s.sent))
		}
	}})
}

func TestARevisionThatHasLostABlobIsNotPutBack(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){"its user comes too late": func(s *scenario) {
		s.onBlob = at(s.a.layers[0], func() {
			s.users = append(s.users, worldUser{stream: s.app, digest: s.a.digest})
			s.loseWatch()
		})
		s.run()
		if broken := s.broken(); len(broken) > 0 || len(s.result.Warned) == 0 {
			s.t.Errorf("%d broken revisions are listed, and it warns of %v", len(broken), s.result.Warned)
		}
	}})
}

func TestAnImageThatComesBackIsSpared(t *testing.T) {
	spared := func(s *scenario) {
		s.run()
		if s.images[s.b.digest] == nil || !slices.ContainsFunc(s.result.Spared, func(e model.Event) bool { return e.Digest == s.b.digest }) {
			s.t.Errorf("it spared %v, and ended with %v", s.result.Spared, s.err)
		}
	}
	runScenarios(t, map[string]func(*scenario){
		"the watch sees its tag": func(s *scenario) {
			s.onBlob = at(s.a.digest, func() { s.tag(s.web, "copy", s.b.digest, nil) })
			spared(s)
			s.wantWhole(s.b)
		},
		"it has a new UID": func(s *scenario) {
			s.onImage = at(s.b.digest, func() { s.deafen(); delete(s.images, s.b.digest); s.push(s.b) })
			spared(s)
		},
	})
}

func TestNothingGoesThatTheJournalCannotRecord(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){
		"a blob": func(s *scenario) {
			s.onList = once(func() { _ = s.job.Journal.Close() })
			s.run()
			s.wantFailure("journal")
			s.wantWhole(s.a, s.b)
			if s.ended[model.StepBlobs] {
				s.t.Error("the blobs count as done")
			}
		},
		"an Image": func(s *scenario) {
			s.onBlob = at(s.b.digest, func() { _ = s.job.Journal.Close() })
			s.run()
			s.wantFailure("journal")
			if len(s.images) != 3 {
				s.t.Errorf("%d images are left", len(s.images))
			}
		},
		"a link": func(s *scenario) {
			links := 0
			s.onLink = func() error { links++; return s.job.Journal.Close() }
			s.run()
			s.wantFailure("journal")
			if links != 1 || s.ended[model.StepLinks] {
				s.t.Errorf("it deleted %d links", links)
			}
		},
	})
}

func TestABlobThatComesIntoUseBetweenTwoAttemptsIsSpared(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){"a push": func(s *scenario) {
		pushed := s.image(s.web, s.a.layers[0])
		s.onBlob = func(blob model.Digest) error {
			if blob != s.a.layers[0] || s.images[pushed.digest] != nil {
				return nil
			}
			s.tag(s.web, "new", s.push(pushed), nil)
			return errFlaky
		}
		s.run()
		s.wantWhole(pushed)
	}})
}

func TestALookThatFailsBetweenTwoRoundsEndsTheRun(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){"after the first image": func(s *scenario) {
		look := s.job.CatchUp
		s.job.Batch, s.job.Stale = 1, time.Minute
		s.job.CatchUp = func(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
			if len(s.sent) > 0 {
				return nil, errKindDown
			}
			return look(ctx, previous)
		}
		s.onImage = at(s.a.digest, func() { time.Sleep(time.Hour) })
		s.run()
		s.wantFailure("a kind is down")
		s.wantWhole(s.b)
	}})
}

func TestAnIndexThatHasLostAPlatformIsNotPutBack(t *testing.T) {
	runScenarios(t, map[string]func(*scenario){"though no blob was deleted": func(s *scenario) {
		platform := s.push(s.image(s.app))
		s.images[s.a.digest].children = []model.Digest{platform}
		s.now = s.now.Add(time.Hour)
		_ = s.job.Journal.Close()
		s.prepare()
		s.job.Policy.KeepBlobs, s.job.Batch, s.job.Stale = true, 1, time.Minute
		s.onImage = at(platform, func() {
			time.Sleep(61 * time.Second)
			s.users = append(s.users, worldUser{stream: s.app, digest: s.a.digest})
		})
		s.run()
		if broken := s.broken(); len(broken) > 0 || len(s.result.Warned) == 0 {
			s.t.Errorf("%d broken revisions are listed, and it warns of %v", len(broken), s.result.Warned)
		}
	}})
}
