package kube

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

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
