package apply

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/model"
)

// world is a cluster and its registry, small enough to check after every step.
type world struct {
	rand    *rand.Rand
	now     time.Time
	serial  int
	streams []*worldStream
	images  map[model.Digest]*worldImage
	// made holds every image that ever existed, in order.
	made  []*worldImage
	blobs map[model.Digest]bool
	users []worldUser
	// arrivals is the change log; a snapshot's version is a position in it.
	arrivals []model.Arrival
	watcher  func(model.Arrival)
	// raced holds the content that may be lost, as long as a run says so.
	raced map[model.Digest]bool
}

type worldStream struct {
	model.Stream
	version int
}

type worldImage struct {
	digest           model.Digest
	uid              string
	created          time.Time
	origin           model.StreamName
	layers, children []model.Digest
}

// worldUser named a revision that could be pulled at that moment.
type worldUser struct {
	stream   *worldStream
	tag      string // empty for a user by digest
	digest   model.Digest
	revision model.Revision
}

const worldHost = "registry.test"

func newWorld(seed uint64) *world {
	w := &world{
		rand: rand.New(rand.NewPCG(seed, 1)), now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		images: map[model.Digest]*worldImage{}, blobs: map[model.Digest]bool{}, raced: map[model.Digest]bool{},
	}
	for i := range 1 + w.rand.IntN(3) {
		name := model.StreamName{Namespace: "ns" + strconv.Itoa(i%2), Name: "app" + strconv.Itoa(i)}
		w.streams = append(w.streams, &worldStream{Stream: model.Stream{Name: name, UID: name.Name, Created: w.now}})
	}
	for range 6 + w.rand.IntN(20) {
		w.now = w.now.Add(time.Hour)
		w.act()
	}
	w.now = w.now.Add(time.Duration(w.rand.IntN(3)) * time.Hour)
	return w
}

func pick[T any](w *world, from []T) T { return from[w.rand.IntN(len(from))] }

func (w *world) unique() model.Digest {
	w.serial++
	return model.DigestOf([]byte(strconv.Itoa(w.serial)))
}

// act does one thing that a cluster's users do.
func (w *world) act() {
	w.now = w.now.Add(time.Second)
	s, tag := pick(w, w.streams), "t"+strconv.Itoa(w.rand.IntN(4))
	listed := w.listed()
	switch kind := w.rand.IntN(12); {
	case kind < 5 || len(listed) == 0:
		w.tag(s, tag, w.push(w.build(s)), nil)
	case kind == 5:
		children := []model.Digest{w.push(w.build(s)), w.push(pick(w, w.made))}
		w.tag(s, tag, w.push(&worldImage{digest: w.unique(), origin: s.Name, children: children}), nil)
	case kind == 6:
		w.tag(s, tag, w.push(pick(w, w.made)), nil)
	case kind == 7:
		w.push(w.build(s))
	case kind == 8:
		digest := pick(w, listed).digest
		w.tag(s, tag, digest, &model.SpecTag{Kind: model.FromStreamImage, From: s.Name.Name + "@" + digest.String()})
	default:
		user := pick(w, listed)
		if w.whole(user.digest, nil) != nil {
			return
		}
		if children := w.images[user.digest].children; kind == 9 && len(children) > 0 {
			user.digest = children[0]
		}
		if kind < 11 || !user.stream.Tag(user.tag).Revisions[0].Is(user.revision) {
			user.tag = ""
		}
		w.users = append(w.users, user)
	}
}

// build makes an image that often reuses a layer, be it of a doomed image.
func (w *world) build(s *worldStream) *worldImage {
	image := &worldImage{digest: w.unique(), origin: s.Name, layers: []model.Digest{w.unique()}}
	if len(w.made) > 0 && w.rand.IntN(3) > 0 {
		if layers := pick(w, w.made).layers; len(layers) > 0 {
			image.layers = append(image.layers, pick(w, layers))
		}
	}
	return image
}

// push uploads what is missing. An Image that exists stays as it is.
func (w *world) push(image *worldImage) model.Digest {
	for _, child := range image.children {
		w.push(w.made[slices.IndexFunc(w.made, func(i *worldImage) bool { return i.digest == child })])
	}
	w.store(image)
	return w.register(image)
}

func (w *world) store(image *worldImage) {
	for _, blob := range append([]model.Digest{image.digest}, image.layers...) {
		w.blobs[blob] = true
	}
}

func (w *world) register(image *worldImage) model.Digest {
	if w.images[image.digest] == nil {
		fresh := *image
		fresh.uid, fresh.created = w.unique().Short(), w.now
		w.images[image.digest], w.made = &fresh, append(w.made, &fresh)
		w.announce(model.Arrival{Digests: slices.Concat([]model.Digest{image.digest}, image.layers, image.children)})
	}
	return image.digest
}

func (w *world) tag(s *worldStream, name string, digest model.Digest, spec *model.SpecTag) {
	s.Tags = slices.Clone(s.Tags)
	if s.Tag(name) == nil {
		s.Tags = append(s.Tags, model.Tag{Name: name})
	}
	t := s.Tag(name)
	t.Spec = cmp.Or(spec, t.Spec)
	revision := model.Revision{Digest: digest, Created: w.now, Source: worldHost + "/" + s.Name.String() + "@"}
	t.Revisions = append([]model.Revision{revision}, t.Revisions...)
	w.changed(s)
}

func (w *world) changed(s *worldStream) {
	s.version++
	arrival := model.Arrival{Stream: s.Name}
	for _, t := range s.Tags {
		for _, revision := range t.Revisions {
			arrival.Digests = append(arrival.Digests, revision.Digest)
		}
	}
	w.announce(arrival)
}

func (w *world) announce(arrival model.Arrival) {
	if w.arrivals = append(w.arrivals, arrival); w.watcher != nil {
		w.watcher(arrival)
	}
}

// listed returns every revision, as a user of it would see it.
func (w *world) listed() (all []worldUser) {
	for _, s := range w.streams {
		for _, t := range s.Tags {
			for _, revision := range t.Revisions {
				all = append(all, worldUser{s, t.Name, revision.Digest, revision})
			}
		}
	}
	return all
}

// snapshot reads one list after another, in any order, and calls between them.
func (w *world) snapshot(between func()) *model.Snapshot {
	s := &model.Snapshot{Cluster: testCluster, Taken: w.now}
	have := map[model.Digest]bool{}
	var add func(model.Digest)
	add = func(digest model.Digest) {
		image := w.images[digest]
		if image == nil || have[digest] {
			return
		}
		have[digest] = true
		read := model.Image{Digest: digest, UID: image.uid, Created: image.created, Origin: image.origin, Managed: true}
		for _, layer := range image.layers {
			read.Blobs = append(read.Blobs, s.Blobs.Add(model.Blob{Digest: layer, Size: 100}))
		}
		for _, child := range image.children {
			read.Children = append(read.Children, model.Child{Digest: child})
			add(child)
		}
		s.Images = append(s.Images, read)
	}
	lists := []func(){
		func() {
			s.ImagesVersion = strconv.Itoa(len(w.arrivals))
			for _, digest := range slices.SortedFunc(maps.Keys(w.images), model.Digest.Compare) {
				add(digest)
			}
		},
		func() {
			s.StreamsVersion = strconv.Itoa(len(w.arrivals))
			for _, stream := range w.streams {
				s.Streams = append(s.Streams, stream.Stream)
			}
		},
		func() {
			for i, user := range w.users {
				s.References = append(s.References, user.reference(i))
			}
		},
	}
	for _, i := range w.rand.Perm(len(lists)) {
		lists[i]()
		between()
	}
	for _, stream := range s.Streams {
		for _, t := range stream.Tags {
			for _, revision := range t.Revisions {
				add(revision.Digest)
			}
		}
	}
	return s
}

func (u worldUser) reference(serial int) model.Reference {
	text := fmt.Sprintf("%s/%s@%s", worldHost, u.stream.Name, u.digest)
	if u.tag != "" {
		text = fmt.Sprintf("%s/%s:%s", worldHost, u.stream.Name, u.tag)
	}
	return model.Reference{User: &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "x", Name: strconv.Itoa(serial)}}, Text: text}
}

// whole tells what a pull of the digest would lack, apart from what is excused.
func (w *world) whole(digest model.Digest, excused map[model.Digest]bool) error {
	image := w.images[digest]
	if image == nil && excused[digest] {
		return nil
	}
	if image == nil {
		return fmt.Errorf("the Image %s is gone", digest.Short())
	}
	for _, blob := range append([]model.Digest{digest}, image.layers...) {
		if !w.blobs[blob] && !excused[blob] {
			return fmt.Errorf("%s has lost the blob %s", digest.Short(), blob.Short())
		}
	}
	for _, child := range image.children {
		if err := w.whole(child, excused); err != nil {
			return err
		}
	}
	return nil
}

// serves reports whether the user can still pull what it named, or what was
// pushed to its tag later.
func (w *world) serves(u worldUser) bool {
	if u.tag != "" {
		t := u.stream.Tag(u.tag)
		return t != nil && len(t.Revisions) > 0 && !t.Revisions[0].Created.Before(u.revision.Created)
	}
	return slices.ContainsFunc(w.listed(), func(listed worldUser) bool {
		image := w.images[listed.digest]
		return listed.stream == u.stream && (listed.digest == u.digest || image != nil && slices.Contains(image.children, u.digest))
	})
}

// sound checks the first and the third invariant.
func (w *world) sound() error {
	for _, listed := range w.listed() {
		if err := w.whole(listed.digest, w.raced); err != nil {
			return fmt.Errorf("invariant 1: %s:%s lists a revision, but %w", listed.stream.Name, listed.tag, err)
		}
	}
	for blob := range w.orphans() {
		if !w.raced[blob] {
			return fmt.Errorf("invariant 3: no Image records the blob %s", blob.Short())
		}
	}
	return nil
}

func (w *world) orphans() map[model.Digest]bool {
	orphans := maps.Clone(w.blobs)
	for digest, image := range w.images {
		delete(orphans, digest)
		for _, layer := range image.layers {
			delete(orphans, layer)
		}
	}
	return orphans
}
