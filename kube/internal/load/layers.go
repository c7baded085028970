package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// streamLayers is the reply of imagestreams/layers. Its names stay text, since
// the API accepts any text where a digest belongs.
type streamLayers struct {
	Blobs  map[string]struct{ Size int64 }
	Images map[string]struct {
		ImageMissing      bool
		Config            string
		Layers, Manifests []string
	}
}

// readLayers makes the snapshot's images from the layers of its streams.
func (l *loader) readLayers(ctx context.Context) error {
	s := l.snapshot
	replies := make([]*streamLayers, len(s.Streams))
	gets, ctx := errgroup.WithContext(ctx)
	gets.SetLimit(parallelGets)
	for i, stream := range s.Streams {
		gets.Go(func() error {
			reply, err := l.client.Read(ctx, api.Request{Path: api.Streams.Path(stream.Name.Namespace, stream.Name.Name) + "/layers"})
			if err == nil {
				err = json.Unmarshal(reply.Body, &replies[i])
			}
			if err != nil && !errors.Is(err, model.ErrNotFound) {
				return fmt.Errorf("cannot review %s: getting its imagestreams/layers %s", stream.Name, l.problem(err))
			}
			return nil
		})
	}
	if err := gets.Wait(); err != nil {
		return err
	}
	listed, added := s.Streams, map[model.Digest]bool{}
	s.Streams = nil
	for i, stream := range listed {
		if replies[i] == nil {
			continue // it was deleted meanwhile
		}
		s.Streams = append(s.Streams, stream)
		for _, tag := range stream.Tags {
			for _, revision := range tag.Revisions {
				replies[i].addImage(s, added, model.Image{Digest: revision.Digest, Created: revision.Created, Origin: stream.Name, Managed: !tag.Spec.Imports()})
			}
		}
	}
	return nil
}

// addImage completes an image, and adds it and its children to the snapshot.
func (r *streamLayers) addImage(s *model.Snapshot, added map[model.Digest]bool, image model.Image) {
	found, listed := r.Images[image.Digest.String()]
	if !listed || found.ImageMissing || added[image.Digest] {
		return
	}
	added[image.Digest] = true
	for _, name := range found.Manifests {
		if digest, err := model.ParseDigest(name); err == nil {
			r.addImage(s, added, model.Image{Digest: digest, Created: image.Created, Origin: image.Origin, Managed: image.Managed})
			image.Children = append(image.Children, model.Child{Digest: digest})
		}
	}
	image.Config, _ = model.ParseDigest(found.Config) // an index has none
	for _, name := range append(found.Layers, found.Config) {
		digest, err := model.ParseDigest(name)
		if err != nil {
			continue
		}
		blob := model.Blob{Digest: digest, Size: max(0, r.Blobs[name].Size)}
		if id := s.Blobs.Add(blob); !slices.Contains(image.Blobs, id) {
			image.Blobs = append(image.Blobs, id)
			image.Size += blob.Size
		}
	}
	s.Images = append(s.Images, image)
}
