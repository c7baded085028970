package sandbox

import (
	"slices"
	"strings"
	"testing"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
)

func TestWhatBreaksAPull(t *testing.T) {
	for name, test := range map[string]struct {
		harm    func(c *Cluster, child string)
		want    string
		broken  int
		orphans int
	}{
		"nothing":         {func(*Cluster, string) {}, "", 0, 0},
		"a child's Image": {func(c *Cluster, child string) { c.Remove("Image", child) }, "the Image", 1, 4},
		"a child's layer": {func(c *Cluster, child string) { c.RemoveBlob(c.Blobs(child)[2]) }, "the blob", 1, 0},
		"the revision": {func(c *Cluster, _ string) {
			c.EditStream("shop/api", func(s *imagev1.ImageStream) { s.Status.Tags = nil })
		}, "does not list", 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(time.Now())
			child := c.Store("shop/api", Image{})
			index := c.Push("shop/api:multi", Image{Children: []string{child, Digest("never pushed")}})
			test.harm(c, child)
			for _, digest := range []string{index, child} {
				if why := c.WhyUnpullable("shop/api", digest); !strings.Contains(why, test.want) || (why == "") != (test.want == "") {
					t.Errorf("WhyUnpullable = %q, want %q", why, test.want)
				}
			}
			equal(t, "broken and orphans", []int{len(c.Broken()), len(c.Orphans())}, []int{test.broken, test.orphans})
		})
	}
}

func TestStorageHoldsEachPushedBlobOnce(t *testing.T) {
	c := New(time.Now())
	digests := c.History("shop/api:latest", 3)
	before := c.State()
	c.Import("shop/api:base", "registry.example.com/base:1", Image{})
	c.Tag("shop/copy:latest", digests[0], Day)
	equal(t, "whole layers", c.StoredBytes()/LayerSize, 4)
	equal(t, "an import and a copy store nothing", slices.Concat(c.State().Blobs, c.State().Links), slices.Concat(before.Blobs, before.Links))
	equal(t, "pulling the copy", c.WhyUnpullable("shop/copy", digests[0]), "")
}
