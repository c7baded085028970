package kube

import (
	"net/http"
	"slices"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func TestWatchOnceEndsWithItsConnection(t *testing.T) {
	for name, body := range map[string]string{
		"the server hangs up":   "",
		"an event is cut short": `{"type":"ADDED","object":{"meta`,
		"after an event":        `{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"900"}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := shopCluster()
			client, s := serveCluster(t, c, sandbox.Options{})
			snapshot := mustLoad(t, client, Scan{})
			firstImageWatch(s, body)
			failing(watchesImages, http.StatusTeapot)(s)
			wait, err := client.WatchOnce(t.Context(), snapshot, func(model.Arrival) {})
			if err == nil {
				err = wait()
			}
			wantErrorSaying(t, err, "cannot watch images")
			if watches := slices.DeleteFunc(s.Requests(), func(r sandbox.Request) bool { return !watchesImages(r) }); len(watches) != 1 {
				t.Errorf("it connected %d times", len(watches))
			}
		})
	}
}

func TestRefreshImagesListsNoUser(t *testing.T) {
	c, _ := shopCluster()
	client, s := serveCluster(t, c, sandbox.Options{})
	before := mustLoad(t, client, Scan{})
	pushed, asked := c.Push("blog/web:latest", sandbox.Image{}), len(s.Requests())
	after, err := client.RefreshImages(t.Context(), before)
	if err != nil {
		t.Fatal(err)
	}
	if len(after.Streams) != len(before.Streams)+1 || !slices.ContainsFunc(after.Images, func(i model.Image) bool { return i.Digest.String() == pushed }) {
		t.Errorf("it lacks the push: %v", after.Streams)
	}
	for _, r := range s.Requests()[asked:] {
		if r.Access.Verb == "list" && !r.Lists("imagestreams") && (!r.Lists("images") || !r.MetadataOnly()) {
			t.Errorf("it lists %s", r.Path)
		}
	}
}
