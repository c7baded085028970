package kube

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	imagev1 "github.com/openshift/api/image/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestRefreshNeedsNoRightThatLoadDoesNot(t *testing.T) {
	c, _ := shopCluster()
	client, s := serveCluster(t, c, sandbox.Options{})
	previous := mustLoad(t, client, Scan{})
	c.Push("shop/api:latest", sandbox.Image{})
	failing(func(r sandbox.Request) bool { return r.Access.Verb == "get" && r.Access.Resource == "images" }, http.StatusForbidden)(s)
	got, err := client.Refresh(t.Context(), previous, Scan{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(contents(mustLoad(t, client, Scan{})), contents(got)); diff != "" {
		t.Errorf("it differs from a fresh load: %s", diff)
	}
}

func TestRefreshSharesOnlyWhatHasNotChanged(t *testing.T) {
	const managed = "openshift.io/image.managed"
	changes := map[string]func(c *sandbox.Cluster, newest string){
		"nothing":       func(*sandbox.Cluster, string) {},
		"a push":        func(c *sandbox.Cluster, _ string) { c.Push("shop/api:latest", sandbox.Image{}) },
		"a deleted one": func(c *sandbox.Cluster, newest string) { c.Remove("Image", newest) },
		"a spec entry": func(c *sandbox.Cluster, _ string) {
			c.EditStream("shop/api", func(s *imagev1.ImageStream) { s.Spec.Tags = []imagev1.TagReference{{Name: "latest"}} })
		},
		"an annotation": func(c *sandbox.Cluster, newest string) {
			c.Edit("Image", newest, func(image *unstructured.Unstructured) { image.SetAnnotations(map[string]string{managed: "false"}) })
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			c := sandbox.New(time.Now())
			newest := c.Push("shop/api:latest", sandbox.Image{})
			client, _ := serveCluster(t, c, sandbox.Options{})
			previous := mustLoad(t, client, Scan{})
			before := slices.Clone(previous.Images)
			change(c, newest)
			got, err := client.Refresh(t.Context(), previous, Scan{})
			if err != nil {
				t.Fatal(err)
			}
			want := mustLoad(t, client, Scan{})
			if diff := cmp.Diff(want.Streams, got.Streams) + cmp.Diff(contents(want), contents(got)); diff != "" {
				t.Errorf("it differs from a fresh load: %s", diff)
			}
			if diff := cmp.Diff(before, previous.Images); diff != "" {
				t.Errorf("the previous snapshot was changed: %s", diff)
			}
			if name == "nothing" && (&got.Images[0] != &previous.Images[0] || &got.Streams[0].Tags[0] != &previous.Streams[0].Tags[0]) {
				t.Error("the Images or the tags were copied")
			}
		})
	}
}
