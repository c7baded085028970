package sandbox

import (
	"net/http"

	imagev1 "github.com/openshift/api/image/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// serveLayers answers imagestreams/layers. As on OpenShift, only layers have a size.
func (s *Server) serveLayers(w http.ResponseWriter, a Access) error {
	c := s.cluster
	defer c.lock()()
	stream := c.stream(a.Namespace + "/" + a.Name)
	if stream == nil {
		return apierrors.NewNotFound(a.groupResource(), a.Name)
	}
	layers := imagev1.ImageStreamLayers{Blobs: map[string]imagev1.ImageLayerData{}, Images: map[string]imagev1.ImageBlobReferences{}}
	for _, history := range stream.Status.Tags {
		for _, digest := range digestsOf(history.Items) {
			c.addLayers(&layers, digest)
		}
	}
	writeJSON(w, http.StatusOK, layers)
	return nil
}

func (c *Cluster) addLayers(layers *imagev1.ImageStreamLayers, digest string) {
	image := c.image(digest)
	if image == nil {
		layers.Images[digest] = imagev1.ImageBlobReferences{ImageMissing: true}
		return
	}
	var references imagev1.ImageBlobReferences
	for _, layer := range image.DockerImageLayers {
		references.Layers = append(references.Layers, layer.Name)
		layers.Blobs[layer.Name] = imagev1.ImageLayerData{LayerSize: &layer.LayerSize, MediaType: layer.MediaType}
	}
	for _, child := range image.DockerImageManifests {
		references.Manifests = append(references.Manifests, child.Digest)
		c.addLayers(layers, child.Digest)
	}
	layers.Images[digest] = references
}
