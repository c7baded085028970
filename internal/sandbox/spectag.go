package sandbox

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Alias makes "namespace/stream:tag" follow another tag of its stream, as `oc tag --alias` does.
func (c *Cluster) Alias(tag, target string) {
	repo, name := splitTag(tag)
	c.EditStream(repo, func(s *imagev1.ImageStream) {
		setSpecTag(s, name, corev1.ObjectReference{Kind: "ImageStreamTag", Name: s.Name + ":" + target})
		if items := itemsOf(s, target); len(items) > 0 {
			Prepend(s, name, items[0])
		}
	})
}

// Reference adds a tag with `reference: true`, whose one revision names a pull spec and no Image.
func (c *Cluster) Reference(tag, pullSpec string, age time.Duration) {
	repo, name := splitTag(tag)
	c.EditStream(repo, func(s *imagev1.ImageStream) {
		setSpecTag(s, name, corev1.ObjectReference{Kind: "DockerImage", Name: pullSpec}).Reference = true
		Prepend(s, name, imagev1.TagEvent{Created: c.Ago(age), DockerImageReference: pullSpec})
	})
}

// Import makes a tag import an image from a pull spec such as "quay.example/org/app:1", and
// returns its digest. The Image is unmanaged, and the registry stores none of its blobs. If a
// client removes the tag's revisions and leaves its spec, the image is imported again.
func (c *Cluster) Import(tag, pullSpec string, image Image) (digest string) {
	defer c.lock()()
	repo, name := splitTag(tag)
	image.Name = cmp.Or(image.Name, pullSpec+" "+image.Age.String())
	c.storage.upstream[pullSpec] = image
	c.editStream(repo, func(s *imagev1.ImageStream) {
		setSpecTag(s, name, corev1.ObjectReference{Kind: "DockerImage", Name: pullSpec})
	})
	return c.importTag(repo, name, pullSpec, image)
}

func (c *Cluster) importTag(repo, tag, pullSpec string, image Image) string {
	source, _, _ := strings.Cut(pullSpec, "@")
	if i := strings.LastIndex(source, ":"); i > strings.LastIndex(source, "/") {
		source = source[:i]
	}
	digest := c.store(repo, source, image)
	c.editStream(repo, func(s *imagev1.ImageStream) { Prepend(s, tag, c.revision(repo, digest, image.Age)) })
	return digest
}

// importAgain does what the import controller does for each spec tag that is ahead of its status.
func (c *Cluster) importAgain(repo string) {
	s := c.stream(repo)
	if s == nil {
		return
	}
	for _, spec := range s.Spec.Tags {
		if spec.From == nil || spec.From.Kind != "DockerImage" || spec.Reference || spec.Generation == nil {
			continue
		}
		image, exists := c.storage.upstream[spec.From.Name]
		if items := itemsOf(s, spec.Name); exists && (len(items) == 0 || items[0].Generation < *spec.Generation) {
			image.Age = -time.Since(c.now)
			c.importTag(repo, spec.Name, spec.From.Name, image)
		}
	}
}

// copyNewTags points each new spec tag of the kind ImageStreamTag at what its source has now.
func (c *Cluster) copyNewTags(repo string, stored *unstructured.Unstructured) {
	s, before := c.stream(repo), specTagsOf(stored)
	if s == nil {
		return
	}
	for _, spec := range s.Spec.Tags {
		if before[spec.Name] != nil || spec.From == nil || spec.From.Kind != "ImageStreamTag" {
			continue
		}
		name, tag, hasStream := strings.Cut(spec.From.Name, ":")
		if !hasStream {
			name, tag = s.Name, name
		}
		source := c.stream(cmp.Or(spec.From.Namespace, s.Namespace) + "/" + name)
		if source == nil {
			continue
		}
		if items, own := itemsOf(source, tag), itemsOf(s, spec.Name); len(items) > 0 && (len(own) == 0 || own[0].Image != items[0].Image) {
			item := c.revision(repo, items[0].Image, 0)
			item.Created = items[0].Created
			c.editStream(repo, func(s *imagev1.ImageStream) { Prepend(s, spec.Name, item) })
		}
	}
}

func setSpecTag(s *imagev1.ImageStream, name string, from corev1.ObjectReference) *imagev1.TagReference {
	s.Generation++
	s.Spec.Tags = slices.DeleteFunc(s.Spec.Tags, func(t imagev1.TagReference) bool { return t.Name == name })
	s.Spec.Tags = append(s.Spec.Tags, imagev1.TagReference{
		Name: name, From: &from, Generation: new(s.Generation),
		ImportPolicy:    imagev1.TagImportPolicy{ImportMode: imagev1.ImportModeLegacy},
		ReferencePolicy: imagev1.TagReferencePolicy{Type: imagev1.SourceTagReferencePolicy},
	})
	return &s.Spec.Tags[len(s.Spec.Tags)-1]
}

// stampSpecTags gives the stream's generation to each spec tag that is new, has another source or
// asks for an import with generation 0. The others keep theirs, whatever the request says.
func stampSpecTags(stream, stored *unstructured.Unstructured) {
	before := specTagsOf(stored)
	for name, tag := range specTagsOf(stream) {
		old := before[name]
		if old == nil || old["generation"] == nil || tag["generation"] == int64(0) || !reflect.DeepEqual(tag["from"], old["from"]) {
			tag["generation"] = stream.GetGeneration()
		} else {
			tag["generation"] = old["generation"]
		}
	}
}

func specTagsOf(stream *unstructured.Unstructured) map[string]map[string]any {
	spec, _ := stream.Object["spec"].(map[string]any)
	entries, _ := spec["tags"].([]any)
	tags := map[string]map[string]any{}
	for _, entry := range entries {
		if tag, ok := entry.(map[string]any); ok {
			name, _ := tag["name"].(string)
			tags[name] = tag
		}
	}
	return tags
}
