package kube_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// withoutItsSpec imports a tag, moves its upstream on, and removes its spec entry.
func withoutItsSpec(t *testing.T, may func(sandbox.Access) bool) (c *sandbox.Cluster, client *kube.Client, before model.StreamCopy) {
	t.Helper()
	c = sandbox.New(time.Now())
	c.Import("shop/api:v1", "vendor.example/app:1", sandbox.Image{Name: "old", Age: sandbox.Day})
	c.Import("shop/other:v1", "vendor.example/app:1", sandbox.Image{Name: "new"})
	client, _ = writer(t, c, may)
	before = freshCopy(t, client)
	if _, err := client.UpdateSpec(t.Context(), before, nil); err != nil {
		t.Fatal(err)
	}
	return c, client, before
}

func TestImportedTagComesBackWithNoNewImport(t *testing.T) {
	c, client, before := withoutItsSpec(t, nil)
	want := c.Revisions("shop/api:v1")
	if _, err := client.UpdateSpec(t.Context(), freshCopy(t, client), before.Tags); err != nil {
		t.Fatal(err)
	}
	if got := c.Revisions("shop/api:v1"); !slices.Equal(got, want) || !freshCopy(t, client).Tags[0].Spec.Imports() {
		t.Errorf("the tag lists %v, want %v and its spec entry", got, want)
	}
}

func TestCopiedTagComesBackUnmoved(t *testing.T) {
	for name, test := range map[string]struct {
		change   func(*sandbox.Cluster)
		wantSpec bool
	}{
		"its source is the same": {func(*sandbox.Cluster) {}, true},
		"its source has moved":   {func(c *sandbox.Cluster) { c.Push("ci/build:latest", sandbox.Image{}) }, false},
		"its source is gone":     {func(c *sandbox.Cluster) { c.Remove("ImageStream", "ci/build") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			c := sandbox.New(time.Now())
			digest := c.Push("ci/build:latest", sandbox.Image{Age: sandbox.Day})
			c.Tag("shop/api:v1", digest, sandbox.Day)
			c.EditStream("shop/api", func(s *imagev1.ImageStream) {
				s.Spec.Tags = []imagev1.TagReference{{Name: "v1", From: &corev1.ObjectReference{Kind: "ImageStreamTag", Namespace: "ci", Name: "build:latest"}}}
			})
			client, _ := writer(t, c, nil)
			before := freshCopy(t, client)
			without, err := client.UpdateSpec(t.Context(), before, nil)
			if err != nil {
				t.Fatal(err)
			}
			test.change(c)
			if _, err := client.UpdateSpec(t.Context(), without, before.Tags); err != nil {
				t.Fatal(err)
			}
			if tag := freshCopy(t, client).Tags[0]; len(tag.Revisions) != 1 || (tag.Spec != nil) != test.wantSpec {
				t.Errorf("the tag is %+v", tag)
			}
		})
	}
}

func TestRefusedSpecLeavesTheRevisionAsItWas(t *testing.T) {
	refuse := false
	_, client, before := withoutItsSpec(t, func(a sandbox.Access) bool { return !refuse || a.Verb != "update" || a.Subresource == "status" })
	refuse = true
	if _, err := client.UpdateSpec(t.Context(), freshCopy(t, client), before.Tags); !errors.Is(err, model.ErrForbidden) {
		t.Fatalf("got %v", err)
	}
	if diff := cmp.Diff(before.Tags[0].Revisions[0].Generation, freshCopy(t, client).Tags[0].Revisions[0].Generation); diff != "" {
		t.Error(diff)
	}
}
