package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

const parallelGets = 16

// imageSet gathers the images of a snapshot.
type imageSet struct {
	*Client
	images []model.Image
	reader extract.Images
}

func (s *imageSet) add(object wire.Value) error {
	image, err := s.reader.Read(object)
	if err == nil {
		s.images = append(s.images, image)
	}
	return err
}

// fetchListed asks by name for each Image that a stream or an index lists and
// the set lacks. Two lists are never of one moment, and a revision whose Image
// seems to be gone is dropped.
func (s *imageSet) fetchListed(ctx context.Context, streams []model.Stream) error {
	asked := digestsOf(s.images)
	wanted := unknownDigests(asked, streams, s.images)
	for len(wanted) > 0 {
		before := len(s.images)
		if err := s.fetch(ctx, wanted); err != nil {
			return err
		}
		wanted = unknownDigests(asked, nil, s.images[before:])
	}
	return nil
}

func digestsOf(images []model.Image) map[model.Digest]struct{} {
	digests := make(map[model.Digest]struct{}, len(images))
	for i := range images {
		digests[images[i].Digest] = struct{}{}
	}
	return digests
}

// unknownDigests returns what the streams and indexes list and known lacks, and adds it there.
func unknownDigests(known map[model.Digest]struct{}, streams []model.Stream, images []model.Image) []model.Digest {
	var unknown []model.Digest
	check := func(digest model.Digest) {
		if _, ok := known[digest]; !ok && !digest.IsZero() {
			known[digest], unknown = struct{}{}, append(unknown, digest)
		}
	}
	for _, stream := range streams {
		for _, tag := range stream.Tags {
			for i := range tag.Revisions {
				check(tag.Revisions[i].Digest)
			}
		}
	}
	for i := range images {
		for _, child := range images[i].Children {
			check(child.Digest)
		}
	}
	return unknown
}

// fetch adds those of the Images that exist.
func (s *imageSet) fetch(ctx context.Context, digests []model.Digest) error {
	names := make([]string, len(digests))
	for i, digest := range digests {
		names[i] = digest.String()
	}
	return s.fetchNamed(ctx, names)
}

func (s *imageSet) fetchNamed(ctx context.Context, names []string) error {
	if slices.Contains(names, "") {
		return errors.New("an Image has no name")
	}
	var mu sync.Mutex
	var tree wire.Tree
	before := len(s.images)
	gets, ctx := errgroup.WithContext(ctx)
	gets.SetLimit(parallelGets)
	for _, name := range names {
		gets.Go(func() error {
			reply, err := s.read(ctx, apiRequest{path: imagesResource.path("", name), accept: protobufType + "," + jsonType})
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				err = s.addReply(&tree, reply)
			}
			if err == nil || errors.Is(err, model.ErrNotFound) {
				return nil
			}
			return fmt.Errorf("cannot read the Image %s: %w", name, err)
		})
	}
	err := gets.Wait()
	slices.SortFunc(s.images[before:], func(a, b model.Image) int { return a.Digest.Compare(b.Digest) })
	return err
}

func (s *imageSet) addReply(tree *wire.Tree, reply apiReply) error {
	object, err := reply.decode(tree, extract.ImageSchema)
	if err != nil {
		return err
	}
	return s.add(object)
}
