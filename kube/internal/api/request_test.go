package api

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func isTransient(err error) bool {
	_, ok := errors.AsType[*model.TransientError](err)
	return ok
}

func TestWhatARefusalMeans(t *testing.T) {
	for code, want := range map[int]error{401: ErrBadLogin, 403: model.ErrForbidden, 409: model.ErrConflict, 410: errExpired, 503: nil} {
		client, s := answeringWith(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
		_, writeErr := client.Send(t.Context(), Request{Method: http.MethodPut, Path: "/api"})
		writes := len(s.Requests())
		_, err := client.Read(t.Context(), Request{Path: "/api"})
		reads, wantReads := len(s.Requests())-writes, 1
		if want == nil {
			wantReads = client.Retries.Attempts
		}
		if isTransient(writeErr) != (want == nil) || want != nil && !errors.Is(err, want) || writes != 1 || reads != wantReads {
			t.Errorf("%d: %v, after %d writes and %d reads", code, err, writes, reads)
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
			sandbox.Hang(r)
		})
		client.Silence = 30 * time.Millisecond
		if _, err := client.Read(t.Context(), Request{Path: "/api"}); !isTransient(err) || !errors.Is(err, fault.Timeout) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}

func TestAReplyThatBreaksOffIsTransient(t *testing.T) {
	client, _ := answeringWith(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "{")
	})
	if _, err := client.Send(t.Context(), Request{Path: "/api"}); !isTransient(err) {
		t.Errorf("error = %v", err)
	}
}

func TestAPluginsTimeIsNotTheRequests(t *testing.T) {
	s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
	done := filepath.Join(t.TempDir(), "done")
	const version = "client.authentication.k8s.io/v1"
	script := fmt.Sprintf(`sleep 0.1; touch '%s'; echo '{"apiVersion":%q,"kind":"ExecCredential","status":{"token":%q}}'`, done, version, s.Token)
	client := impatient(t, Config{Kubeconfig: s.Kubeconfig})
	config := rest.AnonymousClientConfig(client.restConfig)
	config.ExecProvider = &clientcmdapi.ExecConfig{APIVersion: version, Command: "sh", Args: []string{"-c", script}, InteractiveMode: clientcmdapi.NeverExecInteractiveMode}
	plugin, err := newLogin(config, client.Server, "")
	if err != nil {
		t.Fatal(err)
	}
	client.login.Store(plugin)
	// A request starts its deadline when it is called.
	_, err = withLogin(t.Context(), client, func(*login) (os.FileInfo, error) { return os.Stat(done) })
	if err != nil || len(s.Requests()) > 0 {
		t.Errorf("error %v, after the requests %v", err, s.Requests())
	}
}

func impatient(t *testing.T, config Config) *Client {
	t.Helper()
	client, err := Connect(config)
	if err != nil {
		t.Fatal(err)
	}
	client.Retries.Wait = time.Millisecond
	return client
}

func answeringWith(t *testing.T, handler http.HandlerFunc) (*Client, *sandbox.Server) {
	s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
	s.Intercept(func(w http.ResponseWriter, r *http.Request, _ sandbox.Request) bool {
		handler(w, r)
		return true
	})
	return impatient(t, Config{Kubeconfig: s.Kubeconfig}), s
}
