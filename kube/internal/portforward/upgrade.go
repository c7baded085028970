package portforward

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"github.com/prune-review/prune-review/kube/internal/api"
)

const (
	portForwardProtocol = "portforward.k8s.io"
	pingPeriod          = 4 * time.Second
	// deadAfter is the silence after which a port-forward has missed its pings.
	deadAfter = 3 * pingPeriod
)

// portForward upgrades a request to SPDY. client-go's own dialler has no
// deadline, follows redirects, and never notices a connection that goes silent.
func portForward(ctx context.Context, c *api.Client, path string) (httpstream.Connection, error) {
	config := c.Credentials()
	config.NextProtos = []string{"http/1.1"} // HTTP/2 cannot be upgraded
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.Silence, api.TimeoutError(c.Silence))
	defer cancel()
	var conn net.Conn
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { conn = got.Conn }})
	request, err := http.NewRequestWithContext(traced, http.MethodPost, c.Server.String()+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set(httpstream.HeaderConnection, httpstream.HeaderUpgrade)
	request.Header.Set(httpstream.HeaderUpgrade, spdy.HeaderSpdy31)
	request.Header.Set(httpstream.HeaderProtocolVersion, portForwardProtocol)
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, c.TransportError(ctx, err)
	}
	if response.StatusCode != http.StatusSwitchingProtocols {
		defer func() { _ = response.Body.Close() }()
		return nil, c.Refusal(response)
	}
	forward, err := spdy.NewClientConnectionWithPings(upgradedConn{conn, response.Body}, pingPeriod)
	if err != nil {
		return nil, err
	}
	return abruptConnection{forward, conn}, nil
}

// upgradedConn reads through the response, which may have buffered the first frames.
type upgradedConn struct {
	net.Conn
	body io.Reader
}

func (c upgradedConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(deadAfter)); err != nil {
		return 0, err
	}
	return c.body.Read(p)
}

// abruptConnection closes without a farewell, for which a dead peer would keep it waiting.
type abruptConnection struct {
	httpstream.Connection
	conn net.Conn
}

// Close never fails: the connection may well have dropped already.
func (c abruptConnection) Close() error {
	_, _ = c.conn.Close(), c.Connection.Close()
	return nil
}
