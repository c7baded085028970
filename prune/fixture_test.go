package prune

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

const (
	host      = serviceHost + ":5000"
	oneDay    = 24 * time.Hour
	layerSize = 100
)

var today = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// fixture builds a snapshot. Images are known by short labels.
type fixture struct {
	model.Snapshot
	policy model.Policy
	labels map[model.Digest]string
}

func newFixture() *fixture {
	return &fixture{Snapshot: model.Snapshot{Taken: today}, policy: model.DefaultPolicy(), labels: map[model.Digest]string{}}
}

// five is shop/api:latest with the revisions A, the oldest, to E.
func five() *fixture {
	f := newFixture()
	f.history("shop/api:latest", "A B C D E")
	return f
}

func digestOf(label string) model.Digest { return model.DigestOf([]byte(label)) }
func pinTo(stream, label string) string  { return host + "/" + stream + "@" + digestOf(label).String() }

func streamName(text string) (name model.StreamName) {
	name.Namespace, name.Name, _ = strings.Cut(text, "/")
	return name
}

// image stores an image, by default of a common base and a layer of its own.
func (f *fixture) image(origin, label string, age time.Duration, layers ...string) *model.Image {
	image := model.Image{Digest: digestOf(label), UID: label, Created: today.Add(-age), Origin: streamName(origin), Managed: true, Config: digestOf("config " + label)}
	if layers == nil {
		layers = []string{"base", label}
	}
	for _, layer := range layers {
		image.Blobs = append(image.Blobs, f.Blobs.Add(model.Blob{Digest: digestOf("layer " + layer), Size: layerSize}))
		image.Size += layerSize
		f.labels[digestOf("layer "+layer)] = "layer " + layer
	}
	f.Images, f.labels[image.Digest] = append(f.Images, image), label
	return &f.Images[len(f.Images)-1]
}

func (f *fixture) index(origin, label string, age time.Duration, children ...string) {
	image := f.image(origin, label, age, []string{}...)
	for _, child := range children {
		image.Children = append(image.Children, model.Child{Digest: digestOf(child), Platform: "linux/" + child})
	}
}

func (f *fixture) stream(name string) *model.Stream {
	i := slices.IndexFunc(f.Streams, func(s model.Stream) bool { return s.Name == streamName(name) })
	if i < 0 {
		i = len(f.Streams)
		f.Streams = append(f.Streams, model.Stream{Name: streamName(name), UID: name, Created: today.Add(-365 * oneDay), InternalHost: host})
	}
	return &f.Streams[i]
}

func (f *fixture) tagNamed(name string) *model.Tag {
	stream, tag, _ := strings.Cut(name, ":")
	s := f.stream(stream)
	if s.Tag(tag) == nil {
		s.Tags = append(s.Tags, model.Tag{Name: tag})
	}
	return s.Tag(tag)
}

// tag makes an image, which need not exist, the newest revision of a tag.
func (f *fixture) tag(name, label string, age time.Duration) *model.Revision {
	stream, _, _ := strings.Cut(name, ":")
	t := f.tagNamed(name)
	t.Revisions = append([]model.Revision{{Digest: digestOf(label), Created: today.Add(-age), Source: host + "/" + stream + "@"}}, t.Revisions...)
	f.labels[digestOf(label)] = label
	return &t.Revisions[0]
}

func (f *fixture) push(name, label string, age time.Duration, layers ...string) {
	stream, _, _ := strings.Cut(name, ":")
	f.image(stream, label, age, layers...)
	f.tag(name, label, age)
}

// history pushes one image a day, the last two days ago.
func (f *fixture) history(name, labels string) {
	words := strings.Fields(labels)
	for i, label := range words {
		f.push(name, label, time.Duration(len(words)-i+1)*oneDay)
	}
}

// commits pushes shop/api:commit-1 to commit-4 as C1 to C4, and keeps two such tags.
func (f *fixture) commits() {
	for i := 1; i <= 4; i++ {
		f.push(fmt.Sprintf("shop/api:commit-%d", i), fmt.Sprintf("C%d", i), time.Duration(20-i)*oneDay)
	}
	f.policy.Rules = []model.TagRule{{Tags: []model.Glob{"commit-*"}, KeepTags: new(2)}}
}

func (f *fixture) sign(stream, label string) {
	f.push(stream+":"+strings.Replace(digestOf(label).String(), ":", "-", 1)+".sig", "sig"+label, oneDay)
}

// use adds a deployment in shop that names text. The reference is good until the next use.
func (f *fixture) use(text string) *model.Reference {
	id := model.ObjectID{Kind: "Deployment", Namespace: "shop", Name: fmt.Sprint("user-", len(f.References))}
	f.References = append(f.References, model.Reference{User: &model.User{ObjectID: id, Created: today.Add(-30 * oneDay)}, Field: "image", Text: text})
	return &f.References[len(f.References)-1]
}

func (f *fixture) useAs(form model.Form, text string) *model.Reference {
	ref := f.use(text)
	ref.Form = form
	return ref
}

func (f *fixture) mention(text string) { f.useAs(model.Found, text).Strength = model.Mentioned }

// snapshot returns a copy that later building leaves alone.
func (f *fixture) snapshot() *model.Snapshot {
	s := f.Snapshot
	s.Streams, s.Images, s.References, s.Blobs = slices.Clone(s.Streams), slices.Clone(s.Images), slices.Clone(s.References), f.Blobs.Clone()
	for i := range s.Streams {
		s.Streams[i].Tags = slices.Clone(s.Streams[i].Tags)
	}
	return &s
}

func (f *fixture) review() *Review { return New(f.snapshot(), f.policy) }

// entry returns the first entry of a label.
func (f *fixture) entry(t *testing.T, r *Review, label string) Entry {
	t.Helper()
	for e := range Entry(r.Len()) {
		if r.Row(e).Digest == digestOf(label) {
			return e
		}
	}
	t.Fatalf("no entry is %s", label)
	return none
}

func (f *fixture) names(digests []model.Digest) string {
	var labels []string
	for _, digest := range digests {
		labels = append(labels, f.labels[digest])
	}
	slices.Sort(labels)
	return strings.Join(labels, " ")
}

// outcome is "removed revisions | deleted images".
func (f *fixture) outcome(r *Review) string {
	var revisions, images []model.Digest
	for revision := range r.Plan().Revisions {
		if revision.Action == model.Delete {
			revisions = append(revisions, revision.Digest)
		}
	}
	for _, image := range r.Work().Images {
		images = append(images, image.Digest)
	}
	return strings.TrimSpace(f.names(revisions) + " | " + f.names(images))
}

// scenario starts from five.
type scenario struct {
	build func(*fixture)
	want  string
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, c := range scenarios {
		t.Run(name, func(t *testing.T) {
			f := five()
			c.build(f)
			r := f.review()
			if got := f.outcome(r); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if got := f.outcome(Approve(r.Plan()).Narrow(f.snapshot(), f.policy)); got != c.want {
				t.Errorf("with nothing changed, narrowing gives %q", got)
			}
			for e := range Entry(r.Len()) {
				if len(r.Reasons(e)) == 0 {
					t.Errorf("%v has no reason", r.identify(e))
				}
			}
		})
	}
}
