package storage

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// Sizes returns the sizes of those of the blobs that are stored now.
func Sizes(ctx context.Context, source Source, digests []model.Digest) (map[model.Digest]int64, error) {
	blobs, err := statBlobs(ctx, source, digests)
	sizes := make(map[model.Digest]int64, len(blobs))
	for _, blob := range blobs {
		sizes[blob.Digest] = blob.Size
	}
	return sizes, err
}

func statBlobs(ctx context.Context, source Source, digests []model.Digest) (blobs []Blob, err error) {
	if len(digests) == 0 {
		return nil, nil
	}
	var mu sync.Mutex
	err = source.Stat(ctx, seq.MapSlice(digests, BlobPath), func(file File) {
		mu.Lock()
		defer mu.Unlock()
		if digest, ok := parseBlob(file.Path); ok {
			blobs = append(blobs, Blob{Digest: digest, Size: file.Size, touched: seconds(file.Modified)})
		}
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the storage %s: %w", source, err)
	}
	return blobs, nil
}

// LinkedSince lists the links again, and returns the blobs that an upload or a
// mount has linked at that time or later.
func LinkedSince(ctx context.Context, source Source, cutoff time.Time) (map[model.Digest]bool, error) {
	var mu sync.Mutex
	linked := map[model.Digest]bool{}
	err := source.Walk(ctx, repositoriesFolder, func(file File) {
		if _, digest, ok := parseLink(file.Path); ok && seconds(file.Modified) >= cutoff.Unix() {
			mu.Lock()
			defer mu.Unlock()
			linked[digest] = true
		}
	})
	if err != nil {
		return nil, listingFailed(source, err)
	}
	return linked, nil
}
