package kube

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func watchesImages(r sandbox.Request) bool {
	return r.Access.Verb == "watch" && r.Access.Resource == "images"
}

// firstImageWatch answers the first watch of images with body, and leaves the later ones to the sandbox.
func firstImageWatch(s *sandbox.Server, body string) {
	var once sync.Once
	s.Intercept(func(w http.ResponseWriter, _ *http.Request, r sandbox.Request) (answered bool) {
		if watchesImages(r) {
			once.Do(func() {
				fmt.Fprint(w, body)
				answered = true
			})
		}
		return answered
	})
}

func TestWatchTellsOfEveryPushSinceTheSnapshot(t *testing.T) {
	for name, first := range map[string]func(*sandbox.Server){
		"one connection":        func(*sandbox.Server) {},
		"the server hangs up":   func(s *sandbox.Server) { firstImageWatch(s, "") },
		"an event is cut short": func(s *sandbox.Server) { firstImageWatch(s, `{"type":"ADDED","object":{"meta`) },
		"the server is not ready": func(s *sandbox.Server) {
			onceFor(s, watchesImages, func() int { return http.StatusServiceUnavailable })
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, digests := shopCluster()
			client, s := serveCluster(t, c, sandbox.Options{})
			snapshot := mustLoad(t, client, Scan{})
			first(s)
			c.Remove("Image", digests[0])
			child := c.Store("blog/web", sandbox.Image{})

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			arrivals := make(chan model.Arrival, 16)
			wait, err := client.Watch(ctx, snapshot, func(a model.Arrival) { arrivals <- a })
			if err != nil {
				t.Fatal(err)
			}
			index := c.Push("shop/api:multi", sandbox.Image{Children: []string{child}})

			want := []string{arrivalText("", c.Blobs(child)), arrivalText("", []string{index, child}), arrivalText("shop/api", append(digests, index))}
			var got []string
			for range want {
				a := <-arrivals
				got = append(got, arrivalText(a.Stream.String(), strings.Fields(strings.Trim(fmt.Sprint(a.Digests), "[]"))))
			}
			cancel()
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
				t.Error(diff)
			}
			if err := wait(); err != nil || len(arrivals) > 0 {
				t.Errorf("wait = %v, with %d more arrivals", err, len(arrivals))
			}
		})
	}
}

func arrivalText(stream string, digests []string) string {
	return fmt.Sprint(stream, slices.Sorted(slices.Values(digests)))
}

func TestWatchResumesFromTheLastEvent(t *testing.T) {
	c, _ := shopCluster()
	client, s := serveCluster(t, c, sandbox.Options{})
	snapshot := mustLoad(t, client, Scan{})
	firstImageWatch(s, `{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"900"}}}{"type":"DELETED","object":{"metadata":{"resourceVersion":"901"}}}`)
	failing(func(r sandbox.Request) bool { return watchesImages(r) && r.Query.Get("resourceVersion") == "901" }, http.StatusTeapot)(s)
	wantErrorSaying(t, watchToItsEnd(t, client, snapshot), "418")
}

func watchToItsEnd(t *testing.T, client *Client, snapshot *model.Snapshot) error {
	wait, err := client.Watch(t.Context(), snapshot, func(model.Arrival) {})
	if err != nil {
		return err
	}
	return wait()
}

func TestWatchSaysWhenItMayHaveMissedAPush(t *testing.T) {
	for want, fault := range map[string]func(*sandbox.Server){
		"403": failing(watchesImages, http.StatusForbidden),
		"500": failing(watchesImages, http.StatusInternalServerError),
		"503": func(s *sandbox.Server) { // once, but as it resumes
			firstImageWatch(s, "")
			onceFor(s, watchesImages, func() int { return http.StatusServiceUnavailable })
		},
		"too old": func(s *sandbox.Server) {
			firstImageWatch(s, `{"type":"ERROR","object":{"status":"Failure","code":410,"message":"too old"}}`)
		},
		"cannot decode an event":        func(s *sandbox.Server) { firstImageWatch(s, "<html>") },
		"cannot decode an Image's name": func(s *sandbox.Server) { firstImageWatch(s, `{"type":"ADDED","object":{}}`) },
	} {
		c, _ := shopCluster()
		client, s := serveCluster(t, c, sandbox.Options{})
		snapshot := mustLoad(t, client, Scan{})
		fault(s)
		wantErrorSaying(t, watchToItsEnd(t, client, snapshot), "cannot watch images", want)
	}
}
