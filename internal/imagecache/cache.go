// Package imagecache keeps a cluster's Images between reviews. It holds only what
// cannot change under one UID. Which Images exist is always asked of the cluster.
package imagecache

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Load returns what refresh makes of the Images cached at path, and caches the result.
// refresh gets nil if there is no sound cache. No fault of the cache is an error.
func Load(path, server string, refresh func(cached *model.Snapshot) (*model.Snapshot, error)) (*model.Snapshot, error) {
	cached, _ := read(path, server)
	snapshot, err := refresh(cached)
	if err != nil {
		return nil, err
	}
	if cached != nil {
		if slices.EqualFunc(cached.Images, snapshot.Images, sameObject) {
			return snapshot, nil
		}
		normalize(snapshot)
	}
	_ = write(path, server, snapshot, maxFolderBytes)
	return snapshot, nil
}

func sameObject(a, b model.Image) bool { return a.Digest == b.Digest && a.UID == b.UID }

// normalize makes a snapshot what a first reading gives: the Images in the order of
// their names, and no blob that only a deleted Image had.
func normalize(s *model.Snapshot) {
	slices.SortFunc(s.Images, func(a, b model.Image) int { return a.Digest.Compare(b.Digest) })
	var blobs model.BlobTable
	for _, image := range s.Images {
		for i, id := range image.Blobs {
			image.Blobs[i] = blobs.Add(s.Blobs.At(id))
		}
	}
	s.Blobs = blobs
}
