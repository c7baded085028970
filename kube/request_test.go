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
	"github.com/prune-review/prune-review/model"
)

func answeringWith(t *testing.T, handler http.HandlerFunc) (*Client, *sandbox.Server) {
	client, s := serveCluster(t, sandbox.New(time.Now()), sandbox.Options{})
	s.Intercept(func(w http.ResponseWriter, r *http.Request, _ sandbox.Request) bool {
		handler(w, r)
		return true
	})
	return client, s
}

func isTransient(err error) bool {
	_, ok := errors.AsType[*model.TransientError](err)
	return ok
}

func TestWhatARefusalMeans(t *testing.T) {
	for code, want := range map[int]error{401: errBadLogin, 403: model.ErrForbidden, 409: model.ErrConflict, 410: errExpired, 503: nil} {
		client, s := answeringWith(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
		_, writeErr := client.send(t.Context(), apiRequest{method: http.MethodPut, path: "/api"})
		writes := len(s.Requests())
		_, err := client.read(t.Context(), apiRequest{path: "/api"})
		reads, wantReads := len(s.Requests())-writes, 1
		if want == nil {
			wantReads = client.retries.Attempts
		}
		if isTransient(writeErr) != (want == nil) || want != nil && !errors.Is(err, want) || writes != 1 || reads != wantReads {
			t.Errorf("%d: %v, after %d writes and %d reads", code, err, writes, reads)
		}
	}
}

func TestHostileReplies(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"never followed": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"limit of 256 MiB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(maxReplyBytes+1))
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

func TestASilentServerIsGivenUp(t *testing.T) {
	for name, start := range map[string]func(http.ResponseWriter){
		"before its reply": func(http.ResponseWriter) {},
		"in its reply":     func(w http.ResponseWriter) { _ = http.NewResponseController(w).Flush() },
	} {
		client, _ := answeringWith(t, func(w http.ResponseWriter, r *http.Request) {
			start(w)
			<-r.Context().Done()
		})
		client.silence = 30 * time.Millisecond
		if _, err := client.read(t.Context(), apiRequest{path: "/api"}); !isTransient(err) || !strings.Contains(err.Error(), "--request-timeout") {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}

func TestAReplyThatBreaksOffIsTransient(t *testing.T) {
	client, _ := answeringWith(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "{")
	})
	if _, err := client.send(t.Context(), apiRequest{path: "/api"}); !isTransient(err) {
		t.Errorf("error = %v", err)
	}
}

func TestCancellingEndsALoadThatHangs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client, s := serveCluster(t, sandbox.New(time.Now()), sandbox.Options{})
	s.Intercept(func(_ http.ResponseWriter, raw *http.Request, r sandbox.Request) bool {
		if r.Lists("pods") {
			cancel()
			<-raw.Context().Done()
		}
		return r.Lists("pods")
	})
	if snapshot, err := client.Load(ctx, Scan{}); snapshot != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}
