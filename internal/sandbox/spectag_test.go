package sandbox

import (
	"testing"

	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestASpecTagThatComesBackIsImportedAgain(t *testing.T) {
	f := newFixture(t, Options{})
	f.Import("shop/api:base", "registry.example.com/org/base:1", Image{Name: "old", Age: Day})
	upstream := f.Import("shop/web:base", "registry.example.com/org/base:1", Image{Name: "new"})
	var removed []imagev1.TagReference
	f.putStream("", func(s *imagev1.ImageStream) { removed, s.Spec.Tags = s.Spec.Tags, nil })
	f.putStream("", func(s *imagev1.ImageStream) { s.Spec.Tags = removed })
	equal(t, "the newest revision", f.Revisions("shop/api:base")[0], upstream)
}

func TestANewSpecTagCopiesItsSource(t *testing.T) {
	f := newFixture(t, Options{})
	f.Push("shop/api:copy", Image{Age: Day})
	source := f.Push("shop/web:latest", Image{})
	f.putStream("", func(s *imagev1.ImageStream) {
		s.Spec.Tags = []imagev1.TagReference{{Name: "copy", From: &corev1.ObjectReference{Kind: "ImageStreamTag", Name: "web:latest"}}}
	})
	equal(t, "the newest revision", f.Revisions("shop/api:copy")[0], source)
}
