package apply

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

// scenario is one run that is to delete the images a and b, in that order, with
// a hook before each kind of request. A hook's error is the request's answer.
type scenario struct {
	*servers
	t          *testing.T
	simulation *simulation
	app, web   *worldStream
	a, b       *worldImage
	job        Job
	ctx        context.Context
	cancel     context.CancelFunc

	onWatch, onList, onLastLook, onLink func() error
	onBlob, onImage                     func(model.Digest) error
	// sent holds the blobs whose delete reached the registry.
	sent    []model.Digest
	watches int

	ended  map[model.Step]bool
	result model.Result
	err    error
}

func newScenario(t *testing.T) *scenario {
	t.Helper()
	sim := newSimulation(0, t.TempDir(), "")
	sim.policy = model.Policy{KeepTagRevisions: 1}
	sim.users, sim.made = nil, nil
	clear(sim.images)
	clear(sim.blobs)
	stream := func(name string) *worldStream {
		return &worldStream{Stream: model.Stream{Name: model.StreamName{Namespace: "shop", Name: name}, UID: name, Created: sim.now}}
	}
	s := &scenario{servers: &servers{world: sim.world}, t: t, simulation: sim, app: stream("app"), web: stream("web")}
	s.streams = []*worldStream{s.app, s.web}
	s.a, s.b = s.image(s.app), s.image(s.app)
	if s.a.digest.Compare(s.b.digest) > 0 {
		s.a, s.b = s.b, s.a
	}
	for _, image := range []*worldImage{s.a, s.b, s.image(s.app)} {
		s.tag(s.app, "latest", s.push(image), nil)
		s.now = s.now.Add(time.Hour)
	}
	s.prepare()
	return s
}

// prepare reviews the cluster for the next run.
func (s *scenario) prepare() {
	s.t.Helper()
	var err error
	if s.job, err = s.simulation.job(s.servers, s.simulation.review(s.servers)); err != nil {
		s.t.Fatal(err)
	}
	s.job.Cluster, s.job.Registry = s, s
	s.job.Batch, s.job.Stale, s.job.PushLag = 100, time.Hour, 2*time.Second
	s.ctx, s.cancel = context.WithCancel(s.t.Context())
}

// addLayers gives an image more layers, before the run.
func (s *scenario) addLayers(image *worldImage, count int) {
	stored := s.images[image.digest]
	for range count {
		stored.layers = append(stored.layers, s.unique())
	}
	s.store(stored)
	_ = s.job.Journal.Close()
	s.prepare()
}

func (s *scenario) run() {
	s.ended = map[model.Step]bool{}
	s.job.Emit = func(event model.Event) { s.ended[event.Step] = event.Kind == model.Ended }
	s.result, s.err = Run(s.ctx, s.job)
	_ = s.job.Journal.Close() // some tests have closed it
}

// image makes an image with a layer of its own, and the shared ones.
func (s *scenario) image(in *worldStream, shared ...model.Digest) *worldImage {
	return &worldImage{digest: s.unique(), origin: in.Name, layers: append([]model.Digest{s.unique()}, shared...)}
}

// pushWeb tags an image whose manifest the registry has accepted, and uploads nothing.
func (s *scenario) pushWeb(image *worldImage) {
	s.blobs[image.digest] = true
	s.tag(s.web, "new", s.register(image), nil)
}

func (s *scenario) wantFailure(words ...string) {
	s.t.Helper()
	if s.err == nil {
		s.t.Fatal("the run succeeded")
	}
	told := s.err.Error()
	for _, event := range s.result.Failed {
		told += "\n" + event.Err.Error()
	}
	for _, word := range words {
		if !strings.Contains(told, word) {
			s.t.Errorf("the run does not say %q:\n%s", word, told)
		}
	}
}

func (s *scenario) wantSuccess() {
	s.t.Helper()
	if err := errors.Join(s.err, s.violation); err != nil {
		s.t.Error(err)
	}
}

func (s *scenario) wantWhole(images ...*worldImage) {
	s.t.Helper()
	for _, image := range images {
		if err := s.whole(image.digest, nil); err != nil {
			s.t.Error(err)
		}
	}
}

// once calls do at the first request only.
func once(do func()) func() error {
	done := false
	return func() error {
		if !done {
			done = true
			do()
		}
		return nil
	}
}

// at calls do at the first request for that digest.
func at(digest model.Digest, do func()) func(model.Digest) error {
	hook := once(do)
	return func(requested model.Digest) error {
		if requested != digest {
			return nil
		}
		return hook()
	}
}

func callHook(hook func() error) error {
	if hook == nil {
		return nil
	}
	return hook()
}

func (s *scenario) WatchOnce(ctx context.Context, from *model.Snapshot, arrived func(model.Arrival)) (func() error, error) {
	s.watches++
	if err := callHook(s.onWatch); err != nil {
		return nil, err
	}
	return s.servers.WatchOnce(ctx, from, arrived)
}

func (s *scenario) RefreshImages(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	hook := s.onList
	if s.races.deliver == nil {
		hook = s.onLastLook
	}
	if err := errors.Join(callHook(hook), ctx.Err()); err != nil {
		return nil, err
	}
	return s.servers.RefreshImages(ctx, previous)
}

func (s *scenario) DeleteLayerLink(context.Context, model.StreamName, model.Digest) error {
	return callHook(s.onLink)
}

func (s *scenario) DeleteBlob(ctx context.Context, blob model.Digest) error {
	s.sent = append(s.sent, blob)
	if s.onBlob != nil {
		if err := s.onBlob(blob); err != nil {
			return err
		}
	}
	return s.servers.DeleteBlob(ctx, blob)
}

func (s *scenario) DeleteImage(ctx context.Context, digest model.Digest, uid string) error {
	if s.onImage != nil {
		if err := s.onImage(digest); err != nil {
			return err
		}
	}
	return s.servers.DeleteImage(ctx, digest, uid)
}
