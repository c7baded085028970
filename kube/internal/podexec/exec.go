// Package podexec runs a command in a pod of the integrated registry.
package podexec

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/kube/internal/api"
)

const (
	container = "registry"
	// maxStderr is enough for the first few complaints.
	maxStderr = 1000
)

// Run fails unless the command exits 0. It tries WebSocket and then SPDY, as kubectl does.
func Run(ctx context.Context, c *api.Client, command []string, stdout io.Writer) error {
	name, err := operator.New(c).ReadyPod(ctx)
	if err != nil {
		return fmt.Errorf("cannot run a command in the registry: %w", err)
	}
	pods := api.Resource{Version: "v1", Plural: "pods", Namespaced: true}
	address := c.Server.JoinPath(pods.Path(operator.Namespace, name), "exec")
	address.RawQuery = url.Values{"container": {container}, "command": command, "stdout": {"true"}, "stderr": {"true"}}.Encode()
	executor, err := newExecutor(c, address)
	if err != nil {
		return err
	}
	stderr, toStderr := io.Pipe()
	complaints := make(chan string)
	go func() {
		start, _ := io.ReadAll(io.LimitReader(stderr, maxStderr))
		_, _ = io.Copy(io.Discard, stderr)
		complaints <- string(start)
	}()
	err = executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: stdout, Stderr: toStderr})
	_ = toStderr.Close()
	if complaint := <-complaints; err != nil {
		return fmt.Errorf("exec in pod/%s failed: %w%s", name, err, strings.TrimRight("\n"+complaint, "\n"))
	}
	return nil
}

func newExecutor(c *api.Client, address *url.URL) (remotecommand.Executor, error) {
	overWebSocket, err := remotecommand.NewWebSocketExecutor(c.Credentials(), http.MethodGet, address.String())
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdy.RoundTripperFor(c.Credentials())
	if err != nil {
		return nil, err
	}
	overSPDY, err := remotecommand.NewSPDYExecutorRejectRedirects(transport, upgrader, http.MethodPost, address)
	if err != nil {
		return nil, err
	}
	return remotecommand.NewFallbackExecutor(overWebSocket, overSPDY, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	})
}
