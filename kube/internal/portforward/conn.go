package portforward

import (
	"io"
	"net"
	"time"

	"k8s.io/streaming/pkg/httpstream"
)

const (
	pingPeriod = 4 * time.Second
	// deadAfter is the silence after which a port-forward has missed its pings.
	deadAfter = 3 * pingPeriod
)

// upgradedConn carries a stream over a connection, and gives up on one that goes silent.
type upgradedConn struct {
	net.Conn
	stream io.ReadWriter
}

func (c upgradedConn) Write(p []byte) (int, error) { return c.stream.Write(p) }

func (c upgradedConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(deadAfter)); err != nil {
		return 0, err
	}
	return c.stream.Read(p)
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
