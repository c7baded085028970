package kube_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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
