package sandbox

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
)

func (s *Server) watch(ctx context.Context, w http.ResponseWriter, r Request, enc encoder) error {
	selected, err := selectorOf(r, enc.resource)
	if err != nil {
		return err
	}
	if seconds, _ := strconv.Atoi(r.Query.Get("timeoutSeconds")); seconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
		defer cancel()
	}
	w.Header().Set("Content-Type", jsonType)
	if enc.protobuf {
		w.Header().Set("Content-Type", protobufType+";stream=watch")
	}
	// A failed write needs no handling: the client has left, which ends ctx.
	send := func(kind watch.EventType, object []byte) { _, _ = w.Write(enc.event(kind, object)) }

	seen, _ := strconv.Atoi(r.Query.Get("resourceVersion"))
	if streamed := r.Query.Get("sendInitialEvents") == "true"; seen <= 0 || streamed {
		initial := s.cluster.listing(enc.resource, selected)
		for _, e := range initial.items {
			send(watch.Added, enc.object(e))
		}
		seen = initial.version
		if streamed {
			send(watch.Bookmark, bookmark(enc, seen, map[string]string{metav1.InitialEventsAnnotationKey: "true"}))
		}
	}
	for {
		changes, more, ok := s.cluster.since(seen)
		if !ok {
			send(watch.Error, enc.status(apierrors.NewResourceExpired(fmt.Sprint("too old resource version: ", seen)).ErrStatus))
			return nil
		}
		for _, ch := range changes {
			if ch.resource == enc.resource.groupResource() && selected(ch.entry) {
				send(ch.kind, enc.object(ch.entry))
			}
		}
		seen += len(changes)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-more:
		case <-ctx.Done():
			if r.Query.Get("allowWatchBookmarks") == "true" {
				send(watch.Bookmark, bookmark(enc, seen, nil))
			}
			return nil
		}
	}
}

func bookmark(enc encoder, version int, annotations map[string]string) []byte {
	obj := &unstructured.Unstructured{}
	obj.SetResourceVersion(strconv.Itoa(version))
	obj.SetAnnotations(annotations)
	return enc.object(must(newEntry(enc.resource, obj)))
}

// since takes the lock. It returns the changes after a version and a channel that is closed at
// the next one, unless the history does not reach back so far.
func (c *Cluster) since(version int) (changes []change, more <-chan struct{}, ok bool) {
	defer c.lock()()
	behind := max(c.version-version, 0)
	if behind > len(c.history) {
		return nil, nil, false
	}
	return c.history[len(c.history)-behind:], c.changed, true
}

// Compact forgets the history, so that a watch from an earlier version gets "410 Gone".
func (c *Cluster) Compact() {
	defer c.lock()()
	c.history = nil
}
