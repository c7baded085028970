package load

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// maxOriginsAsked bounds the streams that checkNoStreams asks for by name.
const maxOriginsAsked = 20

// checkNoStreams doubts an empty list of streams beside some Images, since every
// image then seems untagged. Unlike a dump, a cluster can be asked: the list is
// refused if it lacks a stream that an image was pushed to, and that exists.
func (l *loader) checkNoStreams(ctx context.Context, images []model.Image) error {
	stream, exists, err := l.findOrigin(ctx, images)
	switch {
	case err != nil:
		return err
	case !exists:
		l.warn("the cluster has Images but no image streams, so every image counts as untagged")
		return nil
	}
	// It may have been created since the list was taken.
	if err := l.explain(api.Streams, l.listStreams(ctx, nil)); err != nil || len(l.snapshot.Streams) > 0 {
		return err
	}
	return fmt.Errorf("cannot review anything: the list of image streams is empty, though %s exists, so every image would seem untagged\n"+
		"if a proxy filters lists, give the API server's own address", stream)
}

// findOrigin returns a stream that exists, among those that the images were pushed to.
func (l *loader) findOrigin(ctx context.Context, images []model.Image) (stream model.StreamName, exists bool, err error) {
	asked := map[model.StreamName]bool{}
	for i := 0; i < len(images) && len(asked) < maxOriginsAsked; i++ {
		if stream = images[i].Origin; stream == (model.StreamName{}) || asked[stream] {
			continue
		}
		asked[stream] = true
		switch _, err := l.client.Read(ctx, api.Request{Path: api.Streams.Path(stream.Namespace, stream.Name)}); {
		case err == nil:
			return stream, true, nil
		case !errors.Is(err, model.ErrNotFound):
			return stream, false, fmt.Errorf("cannot review anything: the list of image streams is empty, and checking it against %s failed: %w", stream, err)
		}
	}
	return model.StreamName{}, false, nil
}
