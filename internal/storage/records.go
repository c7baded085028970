package storage

import "github.com/prune-review/prune-review/model"

// Records is the digests that a snapshot accounts for. A stored blob outside it is an orphan.
type Records struct {
	blobs *model.BlobTable
	// held is by blob ID: after a catch-up, the table also has the blobs of Images that are gone.
	held      []bool
	manifests map[model.Digest]bool
}

// NewRecords counts a manifest that a stream or an index lists, even if its
// Image is missing: that may be on its way.
func NewRecords(snapshot *model.Snapshot) Records {
	r := Records{blobs: &snapshot.Blobs, held: make([]bool, snapshot.Blobs.Len()), manifests: make(map[model.Digest]bool, len(snapshot.Images))}
	for _, image := range snapshot.Images {
		r.manifests[image.Digest] = true
		for _, id := range image.Blobs {
			r.held[id] = true
		}
		for _, child := range image.Children {
			r.manifests[child.Digest] = true
		}
	}
	for _, stream := range snapshot.Streams {
		for _, tag := range stream.Tags {
			for _, revision := range tag.Revisions {
				r.manifests[revision.Digest] = true
			}
		}
	}
	return r
}

// Has reports whether an Image or a stream records the digest.
func (r Records) Has(digest model.Digest) bool {
	id, known := r.blobs.Find(digest)
	return known && r.held[id] || r.manifests[digest]
}
