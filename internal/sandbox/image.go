package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// InternalHost is the registry's name inside the cluster.
const InternalHost = "image-registry.openshift-image-registry.svc:5000"

// LayerSize is the size of a layer for which none is given.
const LayerSize = 10 << 20

const (
	imageKind    = "Image"
	manifestType = "application/vnd.oci.image.manifest.v1+json"
	indexType    = "application/vnd.oci.image.index.v1+json"
	configType   = "application/vnd.oci.image.config.v1+json"
	layerType    = "application/vnd.oci.image.layer.v1.tar+gzip"
)

// Image describes an image to store.
type Image struct {
	// Name tells images apart: equal descriptions give one digest. Default: a new name.
	Name string
	// Age is that of the Image object, and of the revision if the image is tagged. Zero is now.
	Age time.Duration
	// Layers default to one that all images share, and one of the image's own.
	Layers []Layer
	// Children makes the image an index over these digests, which need not be stored.
	Children []string
	// Architecture defaults to amd64.
	Architecture string
	// Labels go into the Image's metadata.
	Labels map[string]string
}

// Layer is a blob. Layers of one name are the same blob.
type Layer struct {
	Name string
	Size int64 // default: LayerSize
}

// Digest returns the blob's digest.
func (l Layer) Digest() string { return Digest("layer " + l.Name) }

type descriptor struct {
	MediaType string    `json:"mediaType"`
	Digest    string    `json:"digest"`
	Size      int64     `json:"size"`
	Platform  *platform `json:"platform,omitempty"`
}

type platform struct {
	Architecture string `json:"architecture"`
	OS           string `json:"os"`
}

type manifestBody struct {
	SchemaVersion int          `json:"schemaVersion"`
	MediaType     string       `json:"mediaType"`
	Config        descriptor   `json:"config,omitzero"`
	Layers        []descriptor `json:"layers,omitempty"`
	Manifests     []descriptor `json:"manifests,omitempty"`
}

// blobs returns the config and layers, of which an index has none.
func (b manifestBody) blobs() []descriptor {
	if b.MediaType == indexType {
		return nil
	}
	return append([]descriptor{b.Config}, b.Layers...)
}

// Ref returns the pull spec of a digest in the repository "namespace/stream".
func Ref(repo, digest string) string { return InternalHost + "/" + repo + "@" + digest }

// TagRef returns the pull spec of "namespace/stream:tag".
func TagRef(tag string) string { return InternalHost + "/" + tag }

// Store pushes an image by digest, which creates its blobs, links and Image, and no revision.
// It returns the digest. As on OpenShift, an Image that exists already is left as it is.
func (c *Cluster) Store(repo string, image Image) string {
	defer c.lock()()
	return c.store(repo, "", image)
}

// store imports the image from the repository source or, if that is empty, pushes it to repo.
func (c *Cluster) store(repo, source string, image Image) string {
	image.Name = cmp.Or(image.Name, fmt.Sprint("image ", len(c.storage.manifests)))
	image.Architecture = cmp.Or(image.Architecture, "amd64")
	body := c.manifestOf(image)
	self := c.remember(body.MediaType, must(json.Marshal(body)))
	m := &manifest{mediaType: body.MediaType, architecture: image.Architecture, children: image.Children, source: source}
	for _, blob := range body.blobs() {
		m.blobs = append(m.blobs, blob.Digest)
		if source == "" {
			c.storage.upload(repo, layerLink, blob)
		}
	}
	if source == "" {
		c.storage.upload(repo, manifestLink, self)
	}
	if c.image(self.Digest) == nil {
		c.storage.manifests[self.Digest] = m
		obj := c.imageObject(self.Digest, image, body)
		obj.DockerImageReference = source + "@" + self.Digest
		if source == "" {
			obj.DockerImageReference = Ref(repo, self.Digest)
			obj.Annotations["openshift.io/image.managed"] = "true"
			obj.Annotations["image.openshift.io/manifestBlobStored"] = "true"
		}
		c.add(c.kind(imageKind), obj)
	}
	return self.Digest
}

func (c *Cluster) remember(mediaType string, content []byte) descriptor {
	digest := Digest(string(content))
	c.storage.content[digest] = content
	return descriptor{MediaType: mediaType, Digest: digest, Size: int64(len(content))}
}

func (c *Cluster) manifestOf(image Image) manifestBody {
	if len(image.Children) > 0 {
		return c.indexOf(image.Children)
	}
	if image.Layers == nil {
		image.Layers = []Layer{{Name: "base"}, {Name: image.Name}}
	}
	config := fmt.Appendf(nil, `{"architecture":%q,"os":"linux","comment":%s,"rootfs":{"type":"layers","diff_ids":[]}}`,
		image.Architecture, must(json.Marshal(image.Name)))
	body := manifestBody{SchemaVersion: 2, MediaType: manifestType, Config: c.remember(configType, config)}
	for _, layer := range image.Layers {
		body.Layers = append(body.Layers, descriptor{MediaType: layerType, Digest: layer.Digest(), Size: cmp.Or(layer.Size, LayerSize)})
	}
	return body
}

func (c *Cluster) indexOf(children []string) manifestBody {
	body := manifestBody{SchemaVersion: 2, MediaType: indexType}
	for _, digest := range children {
		child := cmp.Or(c.storage.manifests[digest], &manifest{mediaType: manifestType, architecture: "unknown"})
		body.Manifests = append(body.Manifests, descriptor{
			MediaType: child.mediaType, Digest: digest, Size: int64(len(c.storage.content[digest])),
			Platform: &platform{Architecture: child.architecture, OS: "linux"},
		})
	}
	return body
}

// imageMetadata is an Image's dockerImageMetadata, with its keys in the server's order.
type imageMetadata struct {
	Kind            string `json:"kind"`
	APIVersion      string `json:"apiVersion"`
	ID              string `json:"Id"`
	Created         time.Time
	ContainerConfig struct{}
	Config          struct{ Labels map[string]string } `json:",omitzero"`
	Architecture    string                             `json:",omitempty"`
	Size            int64                              `json:",omitempty"`
}

func (c *Cluster) imageObject(digest string, image Image, body manifestBody) *imagev1.Image {
	obj := &imagev1.Image{ObjectMeta: c.Meta(digest, image.Age), DockerImageMetadataVersion: "1.0", DockerImageManifestMediaType: body.MediaType}
	obj.Annotations = map[string]string{"image.openshift.io/dockerLayersOrder": "ascending"}
	metadata := imageMetadata{Kind: "DockerImage", APIVersion: "image.openshift.io/1.0", ID: digest, Created: obj.CreationTimestamp.Time}
	if body.MediaType != indexType {
		metadata.ID, metadata.Size, metadata.Architecture = body.Config.Digest, body.Config.Size, image.Architecture
		metadata.Config.Labels = image.Labels
	}
	counted := map[string]bool{}
	for _, layer := range body.Layers {
		obj.DockerImageLayers = append(obj.DockerImageLayers, imagev1.ImageLayer{Name: layer.Digest, LayerSize: layer.Size, MediaType: layer.MediaType})
		if !counted[layer.Digest] {
			metadata.Size += layer.Size
		}
		counted[layer.Digest] = true
	}
	for _, child := range body.Manifests {
		obj.DockerImageManifests = append(obj.DockerImageManifests, imagev1.ImageManifest{
			Digest: child.Digest, MediaType: child.MediaType, ManifestSize: child.Size,
			Architecture: child.Platform.Architecture, OS: child.Platform.OS,
		})
	}
	obj.DockerImageMetadata = runtime.RawExtension{Raw: must(json.Marshal(metadata))}
	return obj
}

// image returns the stored Image, which must not be changed, or nil.
func (c *Cluster) image(digest string) *imagev1.Image {
	if e := c.table(c.kind(imageKind)).entries[digest]; e != nil {
		return e.typed.(*imagev1.Image)
	}
	return nil
}
