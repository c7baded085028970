package sandbox

import (
	"crypto/sha256"
	"fmt"
)

// storage is the registry's disk.
type storage struct {
	blobs map[string]int64 // sizes, by digest
	links map[link]struct{}
	// content holds manifests and configs. It and manifests outlive a deletion, so that the
	// cluster can say what a broken image lacks.
	content   map[string][]byte
	manifests map[string]*manifest
	upstream  map[string]Image // what other registries hold, by pull spec
}

// link points from a repository to a blob.
type link struct {
	repo   string
	kind   linkKind
	digest string
}

// linkKind is the segment of the registry's routes that leads to the link.
type linkKind string

const (
	layerLink    linkKind = "blobs"
	manifestLink linkKind = "manifests"
)

// manifest is what an image consists of.
type manifest struct {
	mediaType    string
	architecture string
	blobs        []string // its config and layers
	children     []string
	source       string // the repository that it was imported from; empty if it was pushed
}

func newStorage() storage {
	return storage{
		blobs:     map[string]int64{},
		links:     map[link]struct{}{},
		content:   map[string][]byte{},
		manifests: map[string]*manifest{},
		upstream:  map[string]Image{},
	}
}

func (s storage) upload(repo string, kind linkKind, blob descriptor) {
	s.blobs[blob.Digest] = blob.Size
	s.links[link{repo, kind, blob.Digest}] = struct{}{}
}

func (s storage) has(digest string) bool {
	_, ok := s.blobs[digest]
	return ok
}

// Digest returns the digest of a text.
func Digest(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }
