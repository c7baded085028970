package extract

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// Images reads Image objects, whose blobs it gathers in one table. The zero
// value is ready for use.
type Images struct {
	Blobs model.BlobTable

	origins map[string]model.StreamName
	uids    stringSlab
	ids     slab[model.BlobID]
	// current holds the blobs of the image in hand, and held marks them by ID.
	current []model.BlobID
	held    []bool
}

// ImageIdentity reads what an Image's metadata tells: its digest, UID and whether it is managed.
func ImageIdentity(object wire.Value) (digest model.Digest, uid []byte, managed bool, err error) {
	meta := object.Get("metadata")
	if digest, err = model.ParseDigest(meta.Get("name").Bytes()); err != nil {
		err = fmt.Errorf("cannot decode an Image's name: %w", err)
	}
	return digest, meta.Get("uid").Bytes(), meta.Get("annotations", "openshift.io/image.managed").Is("true"), err
}

// Read takes an object decoded by ImageSchema. An image whose blobs cannot all
// be told is an error: any of them may be shared with an image that goes.
func (r *Images) Read(object wire.Value) (model.Image, error) {
	digest, uid, managed, err := ImageIdentity(object)
	if err != nil {
		return model.Image{}, err
	}
	image := model.Image{
		Digest:  digest,
		UID:     r.uids.clone(uid),
		Created: object.Get("metadata", "creationTimestamp").Time(),
		Origin:  r.origin(object.Get("dockerImageReference").Bytes()),
		Managed: managed,
		Size:    max(0, object.Get("dockerImageMetadata", "Size").Int()),
	}
	if err = r.readBlobs(object, &image); err == nil {
		image.Children, err = children(object.Get("dockerImageManifests"))
	}
	if err != nil {
		return model.Image{}, fmt.Errorf("cannot decode the Image %s: %w", digest, err)
	}
	return image, nil
}

func (r *Images) readBlobs(object wire.Value, image *model.Image) (err error) {
	for _, id := range r.current {
		r.held[id] = false
	}
	r.current = r.current[:0]
	// The config's size has no field: it is what the layers leave of the whole.
	configSize := image.Size
	for layer := range object.Get("dockerImageLayers").Children() {
		blob := model.Blob{Size: max(0, layer.Get("size").Int())}
		if blob.Digest, err = model.ParseDigest(layer.Get("name").Bytes()); err != nil {
			return err
		}
		if r.hold(blob) {
			configSize = max(0, configSize-blob.Size)
		}
	}
	if id := object.Get("dockerImageMetadata", "Id").Bytes(); len(id) > 0 && hasConfig(object.Get("dockerImageManifestMediaType")) {
		if image.Config, err = model.ParseDigest(id); err != nil {
			return err
		}
		r.hold(model.Blob{Digest: image.Config, Size: configSize})
	}
	image.Blobs = r.ids.clone(r.current)
	return nil
}

// hold adds a blob to the image in hand, and reports whether it is new to it.
func (r *Images) hold(blob model.Blob) bool {
	id := r.Blobs.Add(blob)
	for len(r.held) <= int(id) {
		r.held = append(r.held, false)
	}
	if r.held[id] {
		return false
	}
	r.held[id], r.current = true, append(r.current, id)
	return true
}

func hasConfig(mediaType wire.Value) bool {
	return mediaType.Is("application/vnd.docker.distribution.manifest.v2+json") || mediaType.Is("application/vnd.oci.image.manifest.v1+json")
}

func children(manifests wire.Value) ([]model.Child, error) {
	if manifests.Len() == 0 {
		return nil, nil
	}
	all := make([]model.Child, 0, manifests.Len())
	for manifest := range manifests.Children() {
		digest, err := model.ParseDigest(manifest.Get("digest").Bytes())
		if err != nil {
			return nil, err
		}
		platform := manifest.Get("os").String() + "/" + manifest.Get("architecture").String() + "/" + manifest.Get("variant").String()
		all = append(all, model.Child{Digest: digest, Platform: strings.Trim(platform, "/"), ManifestSize: max(0, manifest.Get("manifestSize").Int())})
	}
	return all, nil
}

func (r *Images) origin(pullSpec []byte) model.StreamName {
	repository, _, _ := bytes.Cut(pullSpec, []byte("@"))
	stream, known := r.origins[string(repository)]
	if !known {
		name := string(repository)
		ref, _ := model.ParseImageRef(name) // one that does not parse names no stream
		stream, _ = ref.Stream()
		if r.origins == nil {
			r.origins = map[string]model.StreamName{}
		}
		r.origins[name] = stream
	}
	return stream
}
