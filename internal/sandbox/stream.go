package sandbox

import (
	"slices"
	"strings"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const streamKind = "ImageStream"

// Stream adds an empty stream "namespace/stream". The other builders create a missing stream
// themselves, 400 days old.
func (c *Cluster) Stream(repo string, age time.Duration) {
	c.EditStream(repo, func(s *imagev1.ImageStream) { s.CreationTimestamp = c.Ago(age) })
}

// EditStream changes a stream, or a new one. The function must not call the cluster, but for Ago
// and Meta.
func (c *Cluster) EditStream(repo string, edit func(*imagev1.ImageStream)) {
	defer c.lock()()
	c.editStream(repo, edit)
}

func (c *Cluster) editStream(repo string, edit func(*imagev1.ImageStream)) {
	s := c.stream(repo).DeepCopy()
	if s == nil {
		s = &imagev1.ImageStream{ObjectMeta: c.Meta(repo, 400*Day)}
		s.Generation = 1
	}
	edit(s)
	slices.SortFunc(s.Status.Tags, func(a, b imagev1.NamedTagEventList) int { return strings.Compare(a.Tag, b.Tag) })
	c.add(c.kind(streamKind), s)
}

// stream returns the stored stream, which must not be changed, or nil.
func (c *Cluster) stream(repo string) *imagev1.ImageStream {
	if e := c.table(c.kind(streamKind)).entries[repo]; e != nil {
		return e.typed.(*imagev1.ImageStream)
	}
	return nil
}

// Push stores an image and makes it the newest revision of "namespace/stream:tag".
func (c *Cluster) Push(tag string, image Image) (digest string) {
	repo, _ := splitTag(tag)
	digest = c.Store(repo, image)
	c.Tag(tag, digest, image.Age)
	return digest
}

// History pushes n images to a tag, one a day and the last two days ago. It returns their
// digests, oldest first.
func (c *Cluster) History(tag string, n int) []string {
	digests := make([]string, n)
	for i := range digests {
		digests[i] = c.Push(tag, Image{Age: time.Duration(n-i+1) * Day})
	}
	return digests
}

// Tag makes a digest the newest revision of "namespace/stream:tag" and of the tag's aliases.
// Like `oc tag`, it copies no link. The digest need not have an Image.
func (c *Cluster) Tag(tag, digest string, age time.Duration) {
	defer c.lock()()
	repo, name := splitTag(tag)
	c.editStream(repo, func(s *imagev1.ImageStream) { Prepend(s, name, c.revision(repo, digest, age)) })
}

func (c *Cluster) revision(repo, digest string, age time.Duration) imagev1.TagEvent {
	item := imagev1.TagEvent{Created: c.Ago(age), Image: digest, DockerImageReference: Ref(repo, digest)}
	if m := c.storage.manifests[digest]; m != nil && m.source != "" {
		item.DockerImageReference = m.source + "@" + digest
	}
	return item
}

// Prepend adds a revision, unless it is the newest already: then its time stays as it was.
func Prepend(s *imagev1.ImageStream, tag string, item imagev1.TagEvent) {
	item.Generation = s.Generation
	history := findOrAdd(&s.Status.Tags, imagev1.NamedTagEventList{Tag: tag}, func(t imagev1.NamedTagEventList) bool { return t.Tag == tag })
	if len(history.Items) > 0 && history.Items[0].DockerImageReference == item.DockerImageReference {
		history.Items[0].Generation = item.Generation
		return
	}
	history.Items = slices.Insert(history.Items, 0, item)
	for _, spec := range s.Spec.Tags {
		if spec.From != nil && spec.From.Kind == "ImageStreamTag" && spec.From.Name == s.Name+":"+tag {
			Prepend(s, spec.Name, item)
		}
	}
}

func itemsOf(s *imagev1.ImageStream, tag string) []imagev1.TagEvent {
	for _, history := range s.Status.Tags {
		if history.Tag == tag {
			return history.Items
		}
	}
	return nil
}

func splitTag(tag string) (repo, name string) {
	repo, name, ok := strings.Cut(tag, ":")
	if !ok {
		panic("sandbox: " + tag + " is not namespace/stream:tag")
	}
	return repo, name
}

// setRepositories fills in the addresses that the server computes for a stream.
func (c *Cluster) setRepositories(obj Object) {
	internal, public := InternalHost+"/"+keyOf(obj), ""
	if c.publicHost != "" {
		public = c.publicHost + "/" + keyOf(obj)
	}
	switch s := obj.(type) {
	case *imagev1.ImageStream:
		s.Status.DockerImageRepository, s.Status.PublicDockerImageRepository = internal, public
	case *unstructured.Unstructured:
		setField(s, internal, "status", "dockerImageRepository")
		unstructured.RemoveNestedField(s.Object, "status", "publicDockerImageRepository")
		if public != "" {
			setField(s, public, "status", "publicDockerImageRepository")
		}
	}
}
