package model

import (
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
)

// Blob is a layer or a config.
type Blob struct {
	Digest Digest
	Size   int64
}

// BlobID is a blob's position in a BlobTable.
type BlobID int32

const blobsPerPage = 1024

// BlobTable holds each blob once. The zero value is empty. It is not safe for
// concurrent writes.
type BlobTable struct {
	// With pages, growing copies no blobs, and a clone shares them.
	pages    [][]Blob
	length   int
	byDigest seq.Index[Digest]
}

// Add returns the ID of the blob, which it adds if it is new.
func (t *BlobTable) Add(blob Blob) BlobID {
	if id, found := t.Find(blob.Digest); found {
		return id
	}
	id := t.length
	if id%blobsPerPage == 0 {
		t.pages = append(t.pages, make([]Blob, 0, blobsPerPage))
	}
	t.pages[id/blobsPerPage] = append(t.pages[id/blobsPerPage], blob)
	t.length++
	t.byDigest.Add(id, t.digestAt)
	return BlobID(id)
}

// Find returns the ID of a digest.
func (t *BlobTable) Find(digest Digest) (BlobID, bool) {
	id := t.byDigest.Find(digest, t.digestAt)
	return BlobID(id), id >= 0
}

func (t *BlobTable) digestAt(id int) Digest { return t.At(BlobID(id)).Digest }

// At returns the blob with that ID.
func (t *BlobTable) At(id BlobID) Blob { return t.pages[id/blobsPerPage][id%blobsPerPage] }

// Len returns the number of blobs. IDs run from 0 to Len-1.
func (t *BlobTable) Len() int { return t.length }

// Clone returns a table with the same IDs, which can grow while t is being read.
func (t *BlobTable) Clone() BlobTable {
	return BlobTable{pages: seq.MapSlice(t.pages, slices.Clip), length: t.length, byDigest: slices.Clone(t.byDigest)}
}
