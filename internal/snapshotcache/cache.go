// Package snapshotcache keeps a cluster's last snapshot between reviews. The screen opens
// on it, and a review takes from it what cannot change under one UID: the bodies
// of Images. Which Images exist is always asked of the cluster.
package snapshotcache

import (
	"slices"
	"sync"

	"github.com/prune-review/prune-review/model"
)

// Cache is the file of one cluster. No fault of it is an error.
type Cache struct {
	path   string
	header header

	mu sync.Mutex
	// shown is what Last returned, so that Refresh need not read the file again.
	shown *model.Snapshot
}

// New touches no file. The scope tells who reads the cluster, and what of it.
func New(path, server, scope string) *Cache {
	return &Cache{path: path, header: newHeader(server, scope)}
}

// Last returns the last snapshot, or nil if there is no sound one of this scope.
// It is out of date, and so only fit to be shown.
func (c *Cache) Last() *model.Snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shown, _ = read(c.path, c.header, wholeSnapshot)
	return c.shown
}

// Refresh returns what catchUp makes of the cached Images, which are nil if there are none.
func (c *Cache) Refresh(catchUp func(known *model.Snapshot) (*model.Snapshot, error)) (*model.Snapshot, error) {
	known := c.knownImages()
	snapshot, err := catchUp(known)
	if err == nil && known != nil && !slices.EqualFunc(known.Images, snapshot.Images, sameObject) {
		normalize(snapshot)
	}
	return snapshot, err
}

// Save replaces the last snapshot.
func (c *Cache) Save(snapshot *model.Snapshot) { _ = write(c.path, c.header, snapshot, maxFolderBytes) }

func (c *Cache) knownImages() *model.Snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := c.shown
	c.shown = nil
	if last == nil {
		last, _ = read(c.path, c.header, imagesOnly)
	}
	if last == nil {
		return nil
	}
	known := &model.Snapshot{Images: last.Images, Blobs: last.Blobs, Streams: last.Streams}
	if slices.ContainsFunc(known.Images, mayChange) {
		known.Images = slices.DeleteFunc(slices.Clone(known.Images), mayChange)
		normalize(known)
	}
	return known
}

// mayChange is true of an Image that lists no content, which an update may yet fill
// in, and of one with no UID, which could not be told from a successor.
func mayChange(image model.Image) bool {
	return image.UID == "" || len(image.Blobs)+len(image.Children) == 0
}

func sameObject(a, b model.Image) bool { return a.Digest == b.Digest && a.UID == b.UID }

// normalize makes a snapshot what a first reading gives: the Images in the order of
// their names, and no blob that only a deleted Image had.
func normalize(s *model.Snapshot) {
	// The Images and their lists of blobs may be shared with the snapshot on the screen.
	s.Images = slices.Clone(s.Images)
	slices.SortFunc(s.Images, func(a, b model.Image) int { return a.Digest.Compare(b.Digest) })
	var blobs model.BlobTable
	for i := range s.Images {
		ids := slices.Clone(s.Images[i].Blobs)
		for j, id := range ids {
			ids[j] = blobs.Add(s.Blobs.At(id))
		}
		s.Images[i].Blobs = ids
	}
	s.Blobs = blobs
}
