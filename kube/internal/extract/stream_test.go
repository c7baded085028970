package extract

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	imagev1 "github.com/openshift/api/image/v1"
	"sigs.k8s.io/randfill"

	"github.com/prune-review/prune-review/model"
)

func randomStream(seed int64) *imagev1.ImageStream {
	stream := filledWith[imagev1.ImageStream](newFiller(seed, func(item *imagev1.TagEvent, c randfill.Continue) {
		c.FillNoCustom(item)
		if c.Intn(4) > 0 {
			item.Image = digestOf(c.Int()).String()
			item.DockerImageReference = "r.io/a/b@" + []string{item.Image, digestOf(0).String()}[c.Intn(2)]
		}
	}))
	stream.Namespace, stream.Name = "a", "b"
	stream.Status.DockerImageRepository, stream.Status.PublicDockerImageRepository = "inside:5000/a/b", "route.example/a/b"
	// Tag 0 has only a history, and tag 1 may have a spec too.
	for i := range stream.Status.Tags {
		stream.Status.Tags[i].Tag = fmt.Sprint(i)
	}
	for i := range stream.Spec.Tags {
		stream.Spec.Tags[i].Name = fmt.Sprint(i + 1)
	}
	return stream
}

func typedStream(stream *imagev1.ImageStream) model.Stream {
	want := model.Stream{
		Name: model.StreamName{Namespace: "a", Name: "b"}, UID: string(stream.UID), Created: stream.CreationTimestamp.Time,
		LocalLookup: stream.Spec.LookupPolicy.Local, InternalHost: "inside:5000", PublicHost: "route.example",
	}
	for _, history := range stream.Status.Tags {
		tag := model.Tag{Name: history.Tag}
		for _, item := range history.Items {
			revision := model.Revision{Created: item.Created.Time, Source: item.DockerImageReference, Generation: item.Generation}
			revision.Digest, _ = model.ParseDigest(item.Image)
			if item.DockerImageReference == "r.io/a/b@"+item.Image {
				revision.Source = "r.io/a/b@"
			}
			tag.Revisions = append(tag.Revisions, revision)
		}
		want.Tags = append(want.Tags, tag)
	}
	for _, entry := range stream.Spec.Tags {
		if want.Tag(entry.Name) == nil {
			want.Tags = append(want.Tags, model.Tag{Name: entry.Name})
		}
		spec := &model.SpecTag{Reference: entry.Reference, Scheduled: entry.ImportPolicy.Scheduled}
		if from := entry.From; from != nil {
			spec.Kind, spec.Namespace, spec.From = model.SourceKind(from.Kind), from.Namespace, from.Name
		}
		want.Tag(entry.Name).Spec = spec
	}
	return want
}

func TestStreamsDecodeAsTheGeneratedTypeDoes(t *testing.T) {
	var reader Streams
	for seed := range int64(200) {
		typed := randomStream(seed)
		for encoding, object := range bothWays(t, typed, StreamSchema) {
			got, err := reader.Read(object)
			if diff := cmp.Diff(typedStream(typed), got); err != nil || diff != "" {
				t.Fatalf("seed %d, %s: %v %s", seed, encoding, err, diff)
			}
		}
	}
}

func TestAnEchoedRepositoryIsNoInternalHost(t *testing.T) {
	stream := randomStream(1)
	stream.Spec.DockerImageRepository, stream.Status.DockerImageRepository = "quay.example/x/y", "quay.example/x/y"
	for encoding, object := range bothWays(t, stream, StreamSchema) {
		if got, err := new(Streams).Read(object); err != nil || got.InternalHost != "" {
			t.Errorf("%s: InternalHost = %q, %v", encoding, got.InternalHost, err)
		}
	}
}
