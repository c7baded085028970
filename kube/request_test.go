package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube/internal/api"
)

func answeringWith(t *testing.T, handler http.HandlerFunc) (*Client, *sandbox.Server) {
	client, s := serveCluster(t, sandbox.New(time.Now()), sandbox.Options{})
	s.Intercept(func(w http.ResponseWriter, r *http.Request, _ sandbox.Request) bool {
		handler(w, r)
		return true
	})
	return client, s
}

func TestHostileReplies(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"never followed": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"limit of 256 MiB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(api.MaxReplyBytes+1))
			_ = http.NewResponseController(w).Flush()
		},
		"Bearer [token] is odd": func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"message":"%s is odd%s"}`, r.Header.Get("Authorization"), strings.Repeat("!", 5000))
		},
		"does not answer like a Kubernetes": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") },
	} {
		client, s := answeringWith(t, handler)
		_, err := client.Load(t.Context(), Scan{})
		wantErrorSaying(t, err, want)
		if message := fmt.Sprint(err); len(s.Requests()) != 1 || strings.Contains(message, s.Token) || len(message) > 1000 {
			t.Errorf("%d requests, and the error %q", len(s.Requests()), message)
		}
	}
}

func TestCancellingEndsALoadThatHangs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client, s := serveCluster(t, sandbox.New(time.Now()), sandbox.Options{})
	s.Intercept(func(_ http.ResponseWriter, raw *http.Request, r sandbox.Request) bool {
		if r.Lists("pods") {
			cancel()
			sandbox.Hang(raw)
		}
		return r.Lists("pods")
	})
	if snapshot, err := client.Load(ctx, Scan{}); snapshot != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}
