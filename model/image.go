package model

import (
	"hash/maphash"
	"slices"
	"time"
)

// Image is the part of an Image object that pruning needs. It never changes.
type Image struct {
	Digest  Digest
	UID     string
	Created time.Time
	// Origin is the stream in dockerImageReference, where it was first pushed.
	// It is zero when that path is not namespace/name.
	Origin StreamName
	// Managed images were pushed, so their blobs are stored. The blobs of an
	// imported image are stored only if someone pulled them through.
	Managed bool
	// Size is dockerImageMetadata.Size: the distinct layers and the config.
	Size int64
	// Config is zero for an index and for schema 1, which have no config blob.
	Config Digest
	// Blobs holds the distinct layers, then the config if there is one. The
	// manifest, which is stored under Digest, is not among them.
	Blobs []BlobID
	// Children are the manifests of an index. They need not exist.
	Children []Child
	// Provenance is nil when its labels say nothing of how it was made.
	Provenance *Provenance
}

// Child is one entry of an index.
type Child struct {
	Digest       Digest
	Platform     string // such as linux/arm64
	ManifestSize int64
}

// Blob is a layer or a config.
type Blob struct {
	Digest Digest
	Size   int64
}

// BlobID is a blob's position in a BlobTable.
type BlobID int32

// BlobTable holds each blob once. The zero value is empty. It is not safe for
// concurrent writes.
type BlobTable struct {
	blobs []Blob
	// slots is an open-addressed index of ID+1. A map would hold every digest
	// a second time, which is most of a large cluster's memory.
	slots []BlobID
}

var blobSeed = maphash.MakeSeed()

// Add returns the ID of the blob, which it adds if it is new.
func (t *BlobTable) Add(blob Blob) BlobID {
	if 2*len(t.blobs) >= len(t.slots) {
		t.slots = make([]BlobID, max(64, 2*len(t.slots)))
		for id := range t.blobs {
			*t.slot(t.blobs[id].Digest) = BlobID(id + 1)
		}
	}
	slot := t.slot(blob.Digest)
	if *slot == 0 {
		t.blobs = append(t.blobs, blob)
		*slot = BlobID(len(t.blobs))
	}
	return *slot - 1
}

// Find returns the ID of a digest.
func (t *BlobTable) Find(digest Digest) (BlobID, bool) {
	if len(t.slots) == 0 {
		return 0, false
	}
	slot := *t.slot(digest)
	return slot - 1, slot != 0
}

func (t *BlobTable) slot(digest Digest) *BlobID {
	mask := uint64(len(t.slots) - 1)
	for i := maphash.Bytes(blobSeed, digest.sum[:]); ; i++ {
		if slot := &t.slots[i&mask]; *slot == 0 || t.blobs[*slot-1].Digest == digest {
			return slot
		}
	}
}

// At returns the blob with that ID.
func (t *BlobTable) At(id BlobID) Blob { return t.blobs[id] }

// Len returns the number of blobs. IDs run from 0 to Len-1.
func (t *BlobTable) Len() int { return len(t.blobs) }

// Clone returns a table with the same IDs, which can grow while t is being read.
func (t *BlobTable) Clone() BlobTable {
	return BlobTable{blobs: slices.Clip(t.blobs), slots: slices.Clone(t.slots)}
}
