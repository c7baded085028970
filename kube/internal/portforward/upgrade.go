package portforward

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/websocket"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"github.com/prune-review/prune-review/kube/internal/api"
)

// portForward tries WebSocket, which more proxies pass, and then SPDY, as kubectl does.
func portForward(ctx context.Context, c *api.Client, path string) (httpstream.Connection, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Silence, api.TimeoutError(c.Silence))
	defer cancel()
	over := func(upgrade upgrade) dialer { return dialer{ctx: ctx, client: c, path: path, upgrade: upgrade} }
	forward, _, err := portforward.NewFallbackDialerForStreaming(over(toWebSocket), over(toSPDY), func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	}).Dial(portforward.PortForwardProtocolV1Name)
	return forward, err
}

// upgrade sends a request, and returns the byte stream that it has become.
type upgrade func(c *api.Client, config *rest.Config, request *http.Request, protocol string) (io.ReadWriter, error)

// dialer makes a port-forward by one upgrade. client-go's own dialers have no deadline
// and never notice a connection that goes silent, and the one for SPDY follows redirects.
type dialer struct {
	ctx     context.Context
	client  *api.Client
	path    string
	upgrade upgrade
}

func (d dialer) Dial(protocols ...string) (httpstream.Connection, string, error) {
	var conn net.Conn
	keepOpen := func() bool { return true }
	traced := httptrace.WithClientTrace(d.ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		keepOpen()
		conn = got.Conn
		// A WebSocket handshake does not notice that it was cancelled.
		keepOpen = context.AfterFunc(d.ctx, func() { _ = got.Conn.Close() })
	}})
	request, err := http.NewRequestWithContext(traced, http.MethodGet, d.client.Server.String()+d.path, nil)
	if err != nil {
		return nil, "", err
	}
	config := d.client.Credentials()
	config.NextProtos = []string{"http/1.1"} // HTTP/2 cannot be upgraded
	stream, err := d.upgrade(d.client, config, request, protocols[0])
	// Whatever arrives while we hang up is no answer.
	if d.ctx.Err() != nil || !keepOpen() {
		return nil, "", d.client.TransportError(d.ctx, d.ctx.Err())
	}
	if err != nil {
		return nil, "", err
	}
	forward, err := spdy.NewClientConnectionWithPings(upgradedConn{conn, stream}, pingPeriod)
	if err != nil {
		return nil, "", err
	}
	return abruptConnection{forward, conn}, protocols[0], nil
}

func toWebSocket(c *api.Client, config *rest.Config, request *http.Request, protocol string) (io.ReadWriter, error) {
	transport, holder, err := websocket.RoundTripperFor(config)
	if err != nil {
		return nil, err
	}
	socket, err := websocket.Negotiate(transport, holder, request, spdy.HeaderSpdy31+"+"+protocol)
	if err != nil {
		return nil, c.TransportError(request.Context(), err)
	}
	return portforward.NewTunnelingConnection("registry", socket), nil
}

func toSPDY(c *api.Client, config *rest.Config, request *http.Request, protocol string) (io.ReadWriter, error) {
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	request.Method = http.MethodPost
	request.Header.Set(httpstream.HeaderConnection, httpstream.HeaderUpgrade)
	request.Header.Set(httpstream.HeaderUpgrade, spdy.HeaderSpdy31)
	request.Header.Set(httpstream.HeaderProtocolVersion, protocol)
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, c.TransportError(request.Context(), err)
	}
	if stream, ok := response.Body.(io.ReadWriter); ok && response.StatusCode == http.StatusSwitchingProtocols {
		return stream, nil
	}
	defer func() { _ = response.Body.Close() }()
	return nil, c.Refusal(response)
}
