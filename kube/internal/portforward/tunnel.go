// Package portforward reaches the integrated registry through the API server.
package portforward

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// Port is where the registry listens.
const Port = "5000"

// Tunnel is a port-forward to a pod of the registry. It opens no local port, so
// nobody else on this machine can use it. It is safe for concurrent use.
type Tunnel struct {
	client   *api.Client
	lifetime context.Context
	end      context.CancelFunc
	requests atomic.Int64

	mu      sync.Mutex
	forward httpstream.Connection // nil until the first Dial
}

// New returns a tunnel, which connects when it is first dialled.
func New(c *api.Client) *Tunnel {
	t := &Tunnel{client: c}
	t.lifetime, t.end = context.WithCancel(context.Background())
	return t
}

// Close ends the port-forward and its connections.
func (t *Tunnel) Close() {
	t.end()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.forward != nil {
		_ = t.forward.Close()
	}
}

// Dial connects to the registry's port. A port-forward that has dropped is made
// again, to whichever pod is ready by then.
func (t *Tunnel) Dial(ctx context.Context) (net.Conn, error) {
	forward, err := t.current(ctx)
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe() // it gives the stream the deadlines that TLS needs
	opened := make(chan error, 1)
	go func() {
		errorStream, data, err := t.streams(forward)
		opened <- err
		if err == nil {
			relay(forward, errorStream, data, far)
		}
	}()
	select {
	case err = <-opened:
	case <-forward.CloseChan(): // which a stream that is being opened does not notice
		err = net.ErrClosed
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the port-forward dropped: %w", err), near.Close(), forward.Close())
	}
	return near, nil
}

func (t *Tunnel) current(ctx context.Context) (httpstream.Connection, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lifetime.Err() != nil {
		return nil, net.ErrClosed
	}
	if t.forward != nil {
		select {
		case <-t.forward.CloseChan():
			_ = t.forward.Close()
		default:
			return t.forward, nil
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.lifetime, cancel)()
	var err error
	t.forward, err = forwardToRegistry(ctx, t.client)
	return t.forward, err
}

// streams opens the pair that the protocol wants for each connection.
func (t *Tunnel) streams(forward httpstream.Connection) (errorStream, data httpstream.Stream, err error) {
	id := strconv.FormatInt(t.requests.Add(1), 10)
	open := func(kind string) (httpstream.Stream, error) {
		header := http.Header{}
		header.Set(corev1.StreamType, kind)
		header.Set(corev1.PortHeader, Port)
		header.Set(corev1.PortForwardRequestIDHeader, id)
		return forward.CreateStream(header)
	}
	if errorStream, err = open(corev1.StreamTypeError); err != nil {
		return nil, nil, err
	}
	if err := errorStream.Close(); err != nil { // for writing only
		return nil, nil, err
	}
	data, err = open(corev1.StreamTypeData)
	return errorStream, data, err
}

// relay carries one connection. Its user sees any failure as a closed pipe.
func relay(forward httpstream.Connection, errorStream, data httpstream.Stream, pipe net.Conn) {
	var answered atomic.Bool
	go func() {
		_, _ = io.Copy(data, pipe)
		_ = data.Close()
	}()
	go func() {
		// A node keeps a port-forward open after its pod has gone, and only complains.
		if n, _ := io.Copy(io.Discard, errorStream); n > 0 && !answered.Load() {
			_ = forward.Close()
		}
	}()
	if _, err := io.CopyN(pipe, data, 1); err == nil {
		answered.Store(true)
		_, _ = io.Copy(pipe, data)
	}
	_ = pipe.Close()
	_ = data.Reset() // unread data would hold up every other stream
	forward.RemoveStreams(errorStream, data)
}

// forwardToRegistry starts a port-forward to one of the registry's ready pods.
func forwardToRegistry(ctx context.Context, c *api.Client) (httpstream.Connection, error) {
	pods := api.Resource{Version: "v1", Plural: "pods", Namespaced: true}
	name, err := operator.New(c).ReadyPod(ctx)
	var forward httpstream.Connection
	if err == nil {
		forward, err = portForward(ctx, c, pods.Path(operator.Namespace, name)+"/portforward")
	}
	if errors.Is(err, model.ErrForbidden) {
		err = fault.PortForwardForbidden.Errorf("%w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot port-forward to the registry: %w", err)
	}
	return forward, nil
}
