package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

const parallelGets = 16

// imageSet gathers the images of a snapshot.
type imageSet struct {
	client *api.Client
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
	asked := extract.DigestsOf(s.images)
	wanted := extract.UnknownDigests(asked, streams, s.images)
	for len(wanted) > 0 {
		before := len(s.images)
		names := make([]string, len(wanted))
		for i, digest := range wanted {
			names[i] = digest.String()
		}
		if err := s.fetch(ctx, names); err != nil {
			return err
		}
		wanted = extract.UnknownDigests(asked, nil, s.images[before:])
	}
	return nil
}

// fetch adds those of the Images that exist.
func (s *imageSet) fetch(ctx context.Context, names []string) error {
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
			reply, err := s.client.Read(ctx, api.Request{Path: api.Images.Path("", name), Accept: api.Protobuf + "," + api.JSON})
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

func (s *imageSet) addReply(tree *wire.Tree, reply api.Reply) error {
	object, err := reply.Decode(tree, extract.ImageSchema)
	if err != nil {
		return err
	}
	return s.add(object)
}
