package load

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// maxReserved bounds the room that is made on a server's word alone.
const maxReserved = 1 << 20

// New Images are listed with all the others, and not asked for one by one, once
// there are more than manyGets, and more than one for each imagesPerGet known ones.
const (
	manyGets     = 500
	imagesPerGet = 10
)

// readRegistry reads the streams and the images.
func (l *loader) readRegistry(ctx context.Context, previous *model.Snapshot) error {
	s, images := l.snapshot, &imageSet{client: l.client}
	lists, listCtx := errgroup.WithContext(ctx)
	lists.Go(func() error { return l.explain(api.Streams, l.listStreams(listCtx, previous)) })
	lists.Go(func() (err error) {
		if previous == nil {
			s.ImagesVersion, err = l.listImages(listCtx, images)
		} else {
			s.ImagesVersion, err = l.listNewImages(listCtx, images, previous)
		}
		return l.explain(api.Images, err)
	})
	if err := lists.Wait(); err != nil {
		return err
	}
	if len(s.Streams) == 0 && len(images.images) > 0 {
		if err := l.checkNoStreams(ctx, images.images); err != nil {
			return err
		}
	}
	if err := images.fetchListed(ctx, s.Streams); err != nil {
		return err
	}
	s.Images, s.Blobs, l.misnamed = images.images, images.reader.Blobs, images.reader.Misnamed
	l.report(model.KindStatus{Resource: api.Streams.String(), State: model.KindRead, Objects: len(s.Streams)})
	l.report(model.KindStatus{Resource: api.Images.String(), State: model.KindRead, Objects: len(s.Images)})
	return nil
}

func (l *loader) explain(r api.Resource, err error) error {
	switch {
	case err == nil, errors.Is(err, api.ErrBadLogin):
		return err
	case errors.Is(err, model.ErrForbidden):
		return fault.NotClusterWide.About("", &api.StatusError{Code: http.StatusForbidden, Message: fmt.Sprintf("cannot review anything: listing %s %s\n"+
			"it takes a cluster-wide right: have an administrator apply the role that `prune-review rbac` prints, or bind system:image-pruner", r, l.problem(err))})
	}
	return fmt.Errorf("cannot review anything: listing %s failed: %w", r, err)
}

// listStreams shares with previous, which may be nil, the streams that have not changed.
func (l *loader) listStreams(ctx context.Context, previous *model.Snapshot) (err error) {
	known := map[model.StreamName][]model.Tag{}
	if previous != nil {
		for _, stream := range previous.Streams {
			known[stream.Name] = stream.Tags
		}
	}
	var reader extract.Streams
	s := l.snapshot
	s.StreamsVersion, _, err = l.list(ctx, api.Query{Resource: api.Streams}, api.Visitor{
		Schema: extract.StreamSchema,
		Start:  func() { s.Streams = nil },
		Each: func(object wire.Value) error {
			stream, err := reader.Read(object)
			if tags := known[stream.Name]; slices.EqualFunc(tags, stream.Tags, sameTag) {
				stream.Tags = tags
			}
			s.Streams = append(s.Streams, stream)
			return err
		},
	})
	return err
}

func sameTag(a, b model.Tag) bool {
	return a.Name == b.Name && slices.Equal(a.Revisions, b.Revisions) && reflect.DeepEqual(a.Spec, b.Spec)
}

func (l *loader) listImages(ctx context.Context, set *imageSet) (version string, err error) {
	version, _, err = l.list(ctx, api.Query{Resource: api.Images}, api.Visitor{
		Schema: extract.ImageSchema,
		Start:  func() { set.images, set.reader = nil, extract.Images{} },
		Each:   set.add,
		Paged:  set.reserve,
	})
	return version, err
}

// listNewImages relies on an Image's content never changing under one UID.
func (l *loader) listNewImages(ctx context.Context, set *imageSet, previous *model.Snapshot) (version string, err error) {
	digestAt := func(position int) model.Digest { return previous.Images[position].Digest }
	known := seq.NewIndex(len(previous.Images), digestAt)
	set.reader.Blobs = previous.Blobs.Clone()
	var listed []knownImage
	var fresh []string
	version, _, err = l.list(ctx, api.Query{Resource: api.Images, MetadataOnly: true}, api.Visitor{
		Schema: extract.MetadataSchema,
		Start:  func() { listed, fresh = nil, nil },
		Each: func(object wire.Value) error {
			// An Image whose name is no digest is read each time, since that is what keeps it.
			digest, uid, managed, err := extract.ImageIdentity(object)
			if i := known.Find(digest, digestAt); err == nil && i >= 0 && previous.Images[i].UID == string(uid) {
				listed = append(listed, knownImage{position: int32(i), managed: managed})
			} else {
				fresh = append(fresh, object.Get("metadata", "name").String())
			}
			return nil
		},
	})
	if err != nil {
		return "", err
	}
	if len(fresh) > max(manyGets, len(listed)/imagesPerGet) {
		return l.listImages(ctx, set)
	}
	set.images = stillListed(previous.Images, listed, len(fresh))
	if err = set.fetch(ctx, fresh); errors.Is(err, model.ErrForbidden) {
		return l.listImages(ctx, set) // the user may list Images, and not get them
	}
	return version, err
}

// knownImage is an Image of the previous snapshot, with the one field that can change.
type knownImage struct {
	position int32
	managed  bool
}

// stillListed returns the listed Images, with room for the fresh ones. If nothing has
// changed, it saves the copy.
func stillListed(previous []model.Image, listed []knownImage, fresh int) []model.Image {
	unchanged := fresh == 0 && len(listed) == len(previous)
	for i, known := range listed {
		unchanged = unchanged && int(known.position) == i && previous[i].Managed == known.managed
	}
	if unchanged {
		return slices.Clip(previous)
	}
	images := make([]model.Image, len(listed), len(listed)+fresh)
	for i, known := range listed {
		images[i] = previous[known.position]
		images[i].Managed = known.managed
	}
	return images
}

func (s *imageSet) reserve(_, remaining int) {
	s.images = slices.Grow(s.images, min(remaining, maxReserved))
}
