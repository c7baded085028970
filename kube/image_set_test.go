package kube

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

func imageDigests(s *model.Snapshot) []string {
	var digests []string
	for _, image := range s.Images {
		digests = append(digests, image.Digest.String())
	}
	return slices.Sorted(slices.Values(digests))
}

func isImageGet(r sandbox.Request) bool {
	return r.Access.Verb == "get" && r.Access.Resource == "images"
}

func TestImagesThatTheListLackedAreAskedFor(t *testing.T) {
	c := sandbox.New(time.Now())
	leaf := c.Store("a/b", sandbox.Image{})
	inner := c.Store("a/b", sandbox.Image{Children: []string{leaf, sandbox.Digest("never pushed")}})
	outer := c.Push("a/b:latest", sandbox.Image{Children: []string{inner}})
	c.Tag("a/b:lost", sandbox.Digest("deleted"), 0)
	client, s := serveCluster(t, c, sandbox.Options{})
	s.Intercept(func(w http.ResponseWriter, _ *http.Request, r sandbox.Request) bool {
		if r.Lists("images") { // as if it was taken just before the push
			fmt.Fprint(w, `{"metadata":{"resourceVersion":"1"},"items":[]}`)
		}
		return r.Lists("images")
	})
	if diff := cmp.Diff(slices.Sorted(slices.Values([]string{leaf, inner, outer})), imageDigests(mustLoad(t, client, Scan{}))); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheAPIConfirmsThatAnImageIsGone(t *testing.T) {
	for _, status := range []int{http.StatusNotFound, http.StatusForbidden, http.StatusServiceUnavailable} {
		c := sandbox.New(time.Now())
		c.Tag("a/b:lost", sandbox.Digest("deleted"), 0)
		client, s := serveCluster(t, c, sandbox.Options{})
		s.Intercept(func(w http.ResponseWriter, _ *http.Request, r sandbox.Request) bool {
			if isImageGet(r) {
				http.Error(w, "a proxy's page", status)
			}
			return isImageGet(r)
		})
		_, err := client.Load(t.Context(), Scan{})
		wantErrorSaying(t, err, "cannot read the Image "+sandbox.Digest("deleted"))
	}
}

func TestRefreshReadsOnlyNewImages(t *testing.T) {
	for _, options := range []sandbox.Options{{}, {JSONOnly: true, PageSize: 2}} {
		c, digests := shopCluster()
		again, gone := c.Store("shop/api", sandbox.Image{Name: "again"}), c.Store("shop/api", sandbox.Image{})
		client, s := serveCluster(t, c, options)
		previous := mustLoad(t, client, Scan{})
		was, blobs, requests := contents(previous), previous.Blobs.Len(), len(s.Requests())

		c.Remove("Image", gone)
		c.Remove("Image", again)
		c.Store("shop/api", sandbox.Image{Name: "again"})
		pushed := c.Push("shop/api:latest", sandbox.Image{})
		c.Define("acme.example/v1", "Widget", sandbox.Namespaced)
		c.AddYAML(`{apiVersion: acme.example/v1, kind: Widget, metadata: {name: w, namespace: a}, spec: {from: "` + digests[2] + `"}}`)
		got, err := client.Refresh(t.Context(), previous, Scan{})
		if err != nil {
			t.Fatal(err)
		}

		var bodies []string
		for _, r := range s.Requests()[requests:] {
			if r.Access.Group == api.ImageGroup && r.Access.Resource == "images" && !r.MetadataOnly() {
				bodies = append(bodies, r.Access.Name)
			}
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values([]string{again, pushed})), slices.Sorted(slices.Values(bodies))); diff != "" {
			t.Errorf("bodies read: %s", diff)
		}
		if diff := cmp.Diff(contents(mustLoad(t, client, Scan{})), contents(got)); diff != "" {
			t.Errorf("it differs from a fresh load: %s", diff)
		}
		if diff := cmp.Diff(was, contents(previous)); diff != "" || previous.Blobs.Len() != blobs {
			t.Errorf("the previous snapshot changed: %s", diff)
		}
	}
}
