package repos

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/prune-review/prune-review/model"
)

// Manifest is an image's manifest or an index, as far as pruning needs it.
type Manifest struct {
	MediaType string
	// Blobs holds the distinct layers that the registry stores, then the config.
	Blobs  []model.Blob
	Config model.Digest
	// IsImage is set when the config is that of a container image, and may tell when it was built.
	IsImage  bool
	Children []model.Child
	Subject  model.Digest
}

type descriptor struct {
	MediaType types.MediaType `json:"mediaType"`
	Digest    model.Digest    `json:"digest"`
	Size      int64           `json:"size"`
	URLs      []string        `json:"urls"`
	Platform  struct{ OS, Architecture, Variant string }
}

type document struct {
	SchemaVersion int             `json:"schemaVersion"`
	MediaType     types.MediaType `json:"mediaType"`
	Config        *descriptor     `json:"config"`
	Layers        []descriptor    `json:"layers"`
	Manifests     []descriptor    `json:"manifests"`
	Subject       descriptor      `json:"subject"`
}

// ParseManifest refuses whatever it does not wholly understand, since that may hold anything.
func ParseManifest(content []byte) (Manifest, error) {
	var d document
	if err := json.Unmarshal(content, &d); err != nil {
		return Manifest{}, errors.New("it is not a manifest's JSON")
	}
	switch {
	case d.SchemaVersion != 2:
		return Manifest{}, fmt.Errorf("it has schema %d, and only schema 2 is read", d.SchemaVersion)
	case d.MediaType.IsIndex() || d.MediaType == "" && d.Manifests != nil && d.Config == nil:
		return d.index()
	case (d.MediaType.IsImage() || d.MediaType == "") && d.Config != nil && d.Manifests == nil:
		return d.image()
	}
	return Manifest{}, fmt.Errorf("it is neither an image nor an index (its media type is %.100q)", d.MediaType)
}

var errBadDescriptor = errors.New("one of its entries has no digest, or a negative size")

func (d document) index() (Manifest, error) {
	m := Manifest{MediaType: string(cmp.Or(d.MediaType, types.OCIImageIndex)), Subject: d.Subject.Digest}
	for _, child := range d.Manifests {
		if child.Digest.IsZero() || child.Size < 0 {
			return Manifest{}, errBadDescriptor
		}
		platform := path.Join(child.Platform.OS, child.Platform.Architecture, child.Platform.Variant)
		m.Children = append(m.Children, model.Child{Digest: child.Digest, Platform: platform, ManifestSize: child.Size})
	}
	return m, nil
}

func (d document) image() (Manifest, error) {
	m := Manifest{
		MediaType: string(cmp.Or(d.MediaType, types.OCIManifestSchema1)), Subject: d.Subject.Digest,
		Config: d.Config.Digest, IsImage: d.Config.MediaType.IsConfig(),
	}
	for _, blob := range append(d.Layers, *d.Config) {
		if blob.Digest.IsZero() || blob.Size < 0 {
			return Manifest{}, errBadDescriptor
		}
		// A layer with URLs is served from elsewhere.
		if len(blob.URLs) == 0 && !slices.ContainsFunc(m.Blobs, func(b model.Blob) bool { return b.Digest == blob.Digest }) {
			m.Blobs = append(m.Blobs, model.Blob{Digest: blob.Digest, Size: blob.Size})
		}
	}
	return m, nil
}
