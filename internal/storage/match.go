package storage

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// Match refuses a storage that is not that of the snapshot's registry. It looks
// again for what pushed Images lack, since they were read after the listing, and
// adds what it finds. Nothing may be reading the listing meanwhile.
func (l *Listing) Match(ctx context.Context, snapshot *model.Snapshot) error {
	if err := l.checkSameRegistry(snapshot); err != nil {
		return err
	}
	missing := map[model.Digest]bool{}
	for i := range snapshot.Images {
		for digest := range l.lacks(snapshot, &snapshot.Images[i]) {
			missing[digest] = true
		}
	}
	late, err := statBlobs(ctx, l.Source, slices.Collect(maps.Keys(missing)))
	for _, blob := range late {
		shard := &l.blobs[shardOf(blob.Digest)]
		*shard = append(*shard, blob)
	}
	l.blobs.sort()
	return err
}

// checkSameRegistry goes by manifests, since unrelated registries share layers.
func (l *Listing) checkSameRegistry(snapshot *model.Snapshot) error {
	pushed, absent := 0, 0
	for _, image := range snapshot.Images {
		stored := l.blobs.find(image.Digest) != nil
		if !image.Managed || !stored && image.Created.After(l.Started) {
			continue
		}
		pushed++
		if !stored {
			absent++
		}
	}
	const wayOut = "check that it is the storage of this cluster's registry, and that you are logged in to the right cluster"
	switch {
	case pushed == 0:
		return fmt.Errorf("the cluster has no pushed images, so nothing shows that %s is its storage\n%s", l.Source, wayOut)
	case 2*absent > pushed:
		return fmt.Errorf("the storage %s does not match the cluster: it lacks %s of %s\n%s", l.Source, text.Number(absent), text.Count(pushed, "pushed image"), wayOut)
	}
	return nil
}

// lacks yields what a pushed image needs and is not stored. An imported image needs nothing.
func (l *Listing) lacks(snapshot *model.Snapshot, image *model.Image) iter.Seq[model.Digest] {
	return func(yield func(model.Digest) bool) {
		if !image.Managed || l.blobs.find(image.Digest) == nil && !yield(image.Digest) {
			return
		}
		for _, id := range image.Blobs {
			if digest := snapshot.Blobs.At(id).Digest; l.blobs.find(digest) == nil && !yield(digest) {
				return
			}
		}
	}
}

// Measure returns the snapshot's blobs, under the same IDs, with their stored sizes.
func (l *Listing) Measure(recorded *model.BlobTable) (measured model.BlobTable) {
	for id := range model.BlobID(recorded.Len()) {
		digest := recorded.At(id).Digest
		measured.Add(model.Blob{Digest: digest, Size: l.Size(digest)})
	}
	return measured
}
