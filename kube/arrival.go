package kube

import (
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

var (
	imageEventSchema  = wire.Schema{wire.Message(0, "object", extract.ImageSchema...)}
	streamEventSchema = wire.Schema{wire.Message(0, "object", extract.StreamSchema...)}
)

// imageArrival counts a changed Image as new, since a push may be what changed
// it; but not one that is on its way out.
func imageArrival(tree *wire.Tree, data []byte) (model.Arrival, error) {
	event, err := tree.JSON(data, imageEventSchema)
	if err != nil || event.Get("object", "metadata", "deletionTimestamp").Exists() {
		return model.Arrival{}, err
	}
	var reader extract.Images
	image, err := reader.Read(event.Get("object"))
	if err != nil {
		return model.Arrival{}, err
	}
	digests := []model.Digest{image.Digest}
	for _, id := range image.Blobs {
		digests = append(digests, reader.Blobs.At(id).Digest)
	}
	for _, child := range image.Children {
		digests = append(digests, child.Digest)
	}
	return model.Arrival{Digests: digests}, nil
}

func streamArrival(tree *wire.Tree, data []byte) (model.Arrival, error) {
	event, err := tree.JSON(data, streamEventSchema)
	if err != nil {
		return model.Arrival{}, err
	}
	stream, err := new(extract.Streams).Read(event.Get("object"))
	listed := extract.UnknownDigests(map[model.Digest]struct{}{}, []model.Stream{stream}, nil)
	return model.Arrival{Stream: stream.Name, Digests: listed}, err
}
