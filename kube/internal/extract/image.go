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
	// Misnamed holds what keeps each Image whose name is no digest, and a warning for it.
	Misnamed Findings

	origins map[string]model.StreamName
	uids    stringSlab
	labels  provenances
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

// Read takes an object decoded by ImageSchema. The API accepts any text where a
// digest belongs. A layer, config or child that is named so is passed over: only
// digests are ever deleted, so it cannot go with another image.
func (r *Images) Read(object wire.Value) (model.Image, error) {
	digest, uid, managed, err := ImageIdentity(object)
	if err != nil {
		name := object.Get("metadata", "name").String()
		if name == "" {
			return model.Image{}, err
		}
		digest = r.keepMisnamed(name)
	}
	image := model.Image{
		Digest:  digest,
		UID:     r.uids.clone(uid),
		Created: object.Get("metadata", "creationTimestamp").Time(),
		Origin:  r.origin(object.Get("dockerImageReference").Bytes()),
		Managed: managed,
		Size:    max(0, object.Get("dockerImageMetadata", "Size").Int()),
	}
	image.Provenance = r.labels.read(object.Get("dockerImageMetadata", "Config", "Labels"))
	r.readBlobs(object, &image)
	image.Children = children(object.Get("dockerImageManifests"))
	return image, nil
}

// keepMisnamed returns a digest to stand for an Image whose name is none. The
// Image becomes its own user, which keeps it and its layers.
func (r *Images) keepMisnamed(name string) model.Digest {
	digest := model.DigestOf([]byte("the Image named " + name))
	user := &model.User{ObjectID: model.ObjectID{Group: "image.openshift.io", Kind: "Image", Name: name}}
	r.Misnamed.References = append(r.Misnamed.References,
		model.Reference{User: user, Field: "metadata.name", Text: digest.String(), Form: model.Found, Strength: model.InUse})
	r.Misnamed.Warnings = append(r.Misnamed.Warnings,
		fmt.Sprintf("the name of the Image %q is not a digest, so it is kept, with its layers; it is shown as %s", name, digest.Short()))
	return digest
}

func (r *Images) readBlobs(object wire.Value, image *model.Image) {
	for _, id := range r.current {
		r.held[id] = false
	}
	r.current = r.current[:0]
	// The config's size has no field: it is what the layers leave of the whole.
	configSize := image.Size
	for layer := range object.Get("dockerImageLayers").Children() {
		digest, err := model.ParseDigest(layer.Get("name").Bytes())
		size := max(0, layer.Get("size").Int())
		if err != nil || r.hold(model.Blob{Digest: digest, Size: size}) {
			configSize = max(0, configSize-size)
		}
	}
	if id := object.Get("dockerImageMetadata", "Id").Bytes(); len(id) > 0 && mayHaveConfig(object.Get("dockerImageManifestMediaType")) {
		// An index gives its own digest as its Id.
		if config, err := model.ParseDigest(id); err == nil && config != image.Digest {
			image.Config = config
			r.hold(model.Blob{Digest: config, Size: configSize})
		}
	}
	image.Blobs = r.ids.clone(r.current)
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

// mayHaveConfig includes an Image with no media type, whose config another image may share.
func mayHaveConfig(mediaType wire.Value) bool {
	return len(mediaType.Bytes()) == 0 ||
		mediaType.Is("application/vnd.docker.distribution.manifest.v2+json") || mediaType.Is("application/vnd.oci.image.manifest.v1+json")
}

func children(manifests wire.Value) []model.Child {
	if manifests.Len() == 0 {
		return nil
	}
	all := make([]model.Child, 0, manifests.Len())
	for manifest := range manifests.Children() {
		digest, err := model.ParseDigest(manifest.Get("digest").Bytes())
		if err != nil {
			continue
		}
		platform := manifest.Get("os").String() + "/" + manifest.Get("architecture").String() + "/" + manifest.Get("variant").String()
		all = append(all, model.Child{Digest: digest, Platform: strings.Trim(platform, "/"), ManifestSize: max(0, manifest.Get("manifestSize").Int())})
	}
	return all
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
