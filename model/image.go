package model

import "time"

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
