package podexec

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/prune-review/prune-review/kube/internal/api"
)

// The channels of the protocol, each the first byte of a message.
const stdout, stderr, status = "\x01", "\x02", "\x03"

// run runs "echo hello" on a server that has one ready pod, and answers its exec with these messages.
func run(t *testing.T, messages ...string) (string, error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/pods") {
			fmt.Fprint(w, `{"items":[{"metadata":{"name":"registry-1"},"status":{"conditions":[{"type":"Ready","status":"True"}]}}]}`)
			return
		}
		const want = "/api/v1/namespaces/openshift-image-registry/pods/registry-1/exec?command=echo&command=hello&container=registry&stderr=true&stdout=true"
		if got := r.URL.RequestURI(); got != want {
			t.Errorf("it asked for %s, want %s", got, want)
		}
		if len(messages) == 0 {
			http.Error(w, "exec is forbidden", http.StatusForbidden)
			return
		}
		socket, err := (&websocket.Upgrader{Subprotocols: []string{"v5.channel.k8s.io"}}).Upgrade(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		for _, message := range messages {
			_ = socket.WriteMessage(websocket.BinaryMessage, []byte(message))
		}
		_ = socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
		_, _, _ = socket.ReadMessage() // the client closes too
		_ = socket.Close()
	}))
	defer server.Close()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	client, err := api.Connect(api.Config{Kubeconfig: kubeconfig, Server: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	err = Run(t.Context(), client, []string{"echo", "hello"}, &output)
	return output.String(), err
}

func TestTheOutputArrives(t *testing.T) {
	output, err := run(t, stdout+"hel", stderr+"a warning", stdout+"lo", status+`{"status":"Success"}`)
	if output != "hello" || err != nil {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestAFailureSaysWhatTheCommandPrinted(t *testing.T) {
	_, err := run(t, stderr+"find: Permission denied\n",
		status+`{"status":"Failure","reason":"NonZeroExitCode","details":{"causes":[{"reason":"ExitCode","message":"1"}]}}`)
	if got, want := fmt.Sprint(err), "exec in pod/registry-1 failed: command terminated with exit code 1\nfind: Permission denied"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARefusalIsPassedOn(t *testing.T) {
	if _, err := run(t); !strings.Contains(fmt.Sprint(err), "exec is forbidden") {
		t.Error(err)
	}
}
