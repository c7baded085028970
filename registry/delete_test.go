package registry_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func TestDeletingTwiceSucceeds(t *testing.T) {
	w := newWorld(t)
	w.cluster.Remove("ImageStream", "shop/api")
	w.cluster.Stream("shop/api", sandbox.Day)
	client, ctx, links := w.client(t), t.Context(), len(w.cluster.State().Links)
	for range 2 {
		err := errors.Join(client.DeleteLayerLink(ctx, w.stream, w.layer), client.DeleteManifestLink(ctx, w.stream, w.manifest), client.DeleteBlob(ctx, w.layer))
		if err != nil {
			t.Fatal(err)
		}
	}
	if left := w.cluster.State().Links; len(left) != links-2 || w.cluster.HasBlob(w.layer.String()) {
		t.Errorf("the layer or its links are left: %v", left)
	}
}

func TestMeaningOfEachStatus(t *testing.T) {
	const done, failed, transient = "done", "failed", "transient"
	outcome := func(err error) string {
		switch {
		case err == nil:
			return done
		case mayPass(err):
			return transient
		}
		return failed
	}
	for status, want := range map[int]struct{ blob, link string }{
		200: {failed, failed}, 202: {done, done}, 204: {done, done}, 302: {failed, failed},
		400: {transient, transient}, 403: {failed, failed}, 404: {failed, done}, 405: {failed, failed},
		429: {transient, transient}, 500: {transient, transient}, 503: {transient, transient},
	} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			w := newWorld(t)
			w.answer(http.MethodDelete, func(out http.ResponseWriter, _ *http.Request) {
				out.Header().Set("Docker-Distribution-Api-Version", "registry/2.0")
				out.WriteHeader(status)
			})
			client := w.client(t)
			blob, link := client.DeleteBlob(t.Context(), w.layer), client.DeleteLayerLink(t.Context(), w.stream, w.layer)
			if outcome(blob) != want.blob || outcome(link) != want.link {
				t.Errorf("blob: %v; link: %v; want %v", blob, link, want)
			}
			if sent := len(w.server.Writes()); sent != 2 {
				t.Errorf("two calls sent %d requests", sent)
			}
		})
	}
}

func TestThrottlingIsPassedOn(t *testing.T) {
	w := newWorld(t)
	w.answer(http.MethodDelete, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Retry-After", "3")
		out.WriteHeader(http.StatusTooManyRequests)
	})
	err := w.client(t).DeleteBlob(t.Context(), w.layer)
	if got, ok := errors.AsType[*model.TransientError](err); !ok || !got.Throttled || got.RetryAfter != 3*time.Second {
		t.Errorf("got %#v", err)
	}
}

func TestEndlessReplyIsCutOff(t *testing.T) {
	w := newWorld(t)
	w.answer(http.MethodDelete, func(out http.ResponseWriter, _ *http.Request) {
		out.WriteHeader(http.StatusInternalServerError)
		for range 1 << 16 {
			if _, err := out.Write(make([]byte, 4096)); err != nil {
				return
			}
		}
		t.Error("the client read 256 MiB")
	})
	wantError(t, w.client(t).DeleteBlob(t.Context(), w.layer), "500")
}

func TestCancellingIsNotTransient(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	w.answer(http.MethodDelete, func(_ http.ResponseWriter, raw *http.Request) {
		cancel()
		sandbox.Hang(raw)
	})
	if err := w.client(t).DeleteBlob(ctx, w.layer); !errors.Is(err, context.Canceled) || mayPass(err) {
		t.Errorf("got %#v", err)
	}
}
