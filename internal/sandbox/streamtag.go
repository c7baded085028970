package sandbox

import (
	"path"
	"slices"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// An ImageStreamTag is not stored: it is a view of one tag of a stream.
const streamTagKind = "ImageStreamTag"

func (c *Cluster) streamTags(res resource) []*entry {
	var all []*entry
	for _, e := range c.table(c.kind(streamKind)).list() {
		s := e.typed.(*imagev1.ImageStream)
		for _, history := range s.Status.Tags {
			if view := c.streamTag(res, s, history.Tag); view != nil {
				all = append(all, view)
			}
		}
	}
	return all
}

func (c *Cluster) streamTag(res resource, s *imagev1.ImageStream, tag string) *entry {
	items := itemsOf(s, tag)
	if len(items) == 0 || c.image(items[0].Image) == nil {
		return nil
	}
	view := &imagev1.ImageStreamTag{Image: *c.image(items[0].Image), Generation: items[0].Generation, ObjectMeta: metav1.ObjectMeta{
		Namespace: s.Namespace, Name: s.Name + ":" + tag, UID: s.UID, ResourceVersion: s.ResourceVersion, CreationTimestamp: items[0].Created,
	}}
	view.Image.DockerImageReference = items[0].DockerImageReference
	return must(newEntry(res, view))
}

func (c *Cluster) handleStreamTag(r Request, res resource) (*entry, error) {
	name, tag, _ := strings.Cut(r.Access.Name, ":")
	s, missing := c.stream(path.Join(r.Access.Namespace, name)), apierrors.NewNotFound(res.groupResource(), r.Access.Name)
	switch {
	case r.Access.Verb != "get" && r.Access.Verb != "delete":
		return nil, apierrors.NewMethodNotSupported(res.groupResource(), r.Access.Verb)
	case s == nil:
		return nil, missing
	case r.Access.Verb == "get":
		if view := c.streamTag(res, s, tag); view != nil {
			return view, nil
		}
		return nil, missing
	}
	if err := checkPreconditions(r, res, &s.ObjectMeta); err != nil {
		return nil, err
	}
	without := s.DeepCopy()
	without.Spec.Tags = slices.DeleteFunc(without.Spec.Tags, func(t imagev1.TagReference) bool { return t.Name == tag })
	without.Status.Tags = slices.DeleteFunc(without.Status.Tags, func(t imagev1.NamedTagEventList) bool { return t.Tag == tag })
	if len(without.Spec.Tags) == len(s.Spec.Tags) && len(without.Status.Tags) == len(s.Status.Tags) {
		return nil, missing
	}
	_, err := c.commit(r, c.kind(streamKind), without)
	return nil, err
}
