package snapshotcache

import (
	"encoding/gob"
	"io"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// streamsPerBatch is smaller than batchSize, since a stream has many revisions.
const streamsPerBatch = 32

func encode(w io.Writer, h header, s *model.Snapshot) error {
	encoder := gob.NewEncoder(w)
	err := encoder.Encode(h)
	add := func(b batch) {
		if err == nil {
			err = encoder.Encode(&b)
		}
	}
	var blobs []model.Blob
	for id := range s.Blobs.Len() {
		blobs = append(blobs, s.Blobs.At(model.BlobID(id)))
		if len(blobs) == batchSize || id == s.Blobs.Len()-1 {
			add(batch{Blobs: blobs})
			blobs = blobs[:0]
		}
	}
	for images := range slices.Chunk(s.Images, batchSize) {
		add(batch{Images: images})
	}
	add(batch{Rest: &rest{
		Cluster: s.Cluster, Taken: s.Taken, Mirrors: s.Mirrors, SizeLimits: s.SizeLimits, Pruner: s.Pruner, Kinds: s.Kinds,
		State: model.StateNamespace{Namespace: s.State.Namespace, Trusted: s.State.Trusted},
	}})
	for streams := range slices.Chunk(s.Streams, streamsPerBatch) {
		add(batch{Streams: streams})
	}
	var user *model.User
	var references []model.Reference
	for chunk := range slices.Chunk(s.References, batchSize) {
		references = append(references[:0], chunk...)
		for i, reference := range chunk {
			if reference.User == user {
				references[i].User = nil
			}
			user = reference.User
		}
		add(batch{References: references})
	}
	for _, shard := range s.State.Trash {
		add(batch{Trash: packShard(shard)})
	}
	return err
}

func packShard(shard model.TrashShard) *trashShard {
	packed := &trashShard{Name: shard.Name, Entries: slices.Clone(shard.Entries), SameTag: make([]bool, len(shard.Entries))}
	for i := 1; i < len(shard.Entries); i++ {
		if shard.Entries[i].Before == shard.Entries[i-1].Before {
			packed.Entries[i].Before, packed.SameTag[i] = nil, true
		}
	}
	return packed
}
