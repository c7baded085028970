package endpoint_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// registryNode serves port-forwards to the sandbox's registry as a kubelet
// does: SPDY, with an error stream and a data stream for each connection.
type registryNode struct {
	t       *testing.T
	cluster *sandbox.Cluster
	target  string

	mu       sync.Mutex
	forwards []httpstream.Connection
	pods     []string   // one for each port-forward
	conns    []net.Conn // to the registry
}

func serveRegistryNode(t *testing.T, c *sandbox.Cluster, server *sandbox.Server) *registryNode {
	n := &registryNode{t: t, cluster: c, target: server.RegistryHost}
	server.Intercept(func(w http.ResponseWriter, raw *http.Request, r sandbox.Request) bool {
		mine := r.Access.Subresource == "portforward" && r.Method == http.MethodPost && r.Header.Get("Authorization") == "Bearer "+server.Token
		if mine {
			n.forward(w, raw, r.Access.Name)
		}
		return mine
	})
	t.Cleanup(n.dropForwards)
	return n
}

func addRegistryPod(c *sandbox.Cluster, name, ready string) {
	c.AddYAML(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {namespace: openshift-image-registry, name: %s, labels: {docker-registry: default}},
  status: {phase: Running, conditions: [{type: Ready, status: %q}]}}`, name, ready))
}

func (n *registryNode) forward(w http.ResponseWriter, raw *http.Request, pod string) {
	if _, err := httpstream.Handshake(raw, w, []string{"portforward.k8s.io"}); err != nil {
		n.t.Error(err)
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	var complaints sync.Map // streams, by request
	forward := spdy.NewResponseUpgrader().UpgradeResponse(w, raw, func(stream httpstream.Stream, replied <-chan struct{}) error {
		id := stream.Headers().Get(corev1.PortForwardRequestIDHeader)
		if port := stream.Headers().Get(corev1.PortHeader); port != "5000" || id == "" {
			return fmt.Errorf("port %q, request %q", port, id)
		}
		if stream.Headers().Get(corev1.StreamType) == corev1.StreamTypeError {
			complaints.Store(id, stream)
			return nil
		}
		pair, _ := complaints.LoadAndDelete(id)
		go func() {
			<-replied
			n.connect(pod, stream, pair.(httpstream.Stream))
		}()
		return nil
	})
	n.forwards, n.pods = append(n.forwards, forward), append(n.pods, pod)
}

func (n *registryNode) connect(pod string, data, complaints httpstream.Stream) {
	defer func() { _, _ = data.Close(), complaints.Close() }()
	conn, err := net.Dial("tcp", n.target)
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	if n.cluster.Get("Pod", "openshift-image-registry/"+pod) == nil {
		fmt.Fprint(complaints, "error forwarding port 5000: the pod's sandbox is gone")
		return
	}
	n.mu.Lock()
	n.conns = append(n.conns, conn)
	n.mu.Unlock()
	go func() {
		_, _ = io.Copy(conn, data)
		_ = conn.Close()
	}()
	_, _ = io.Copy(data, conn)
}

func (n *registryNode) dropForwards() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, forward := range n.forwards {
		_ = forward.Close()
	}
}

// dropConnections leaves the port-forwards open, as a node does when a pod ends.
func (n *registryNode) dropConnections() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, conn := range n.conns {
		_ = conn.Close()
	}
}

func (n *registryNode) forwardedTo() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.pods, " ")
}
