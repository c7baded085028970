package api

import (
	"net"
	"net/http"
	"net/url"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

// idleConnections is enough for the most parallel writes, over HTTP/1.1.
const idleConnections = 80

// newTransport is our own, since client-go's shared one keeps too few connections.
func newTransport(config *rest.Config, login *transport.Config, server *url.URL) (*http.Transport, error) {
	tlsConfig, err := transport.TLSConfigFor(login)
	if err != nil {
		return nil, err
	}
	base := &http.Transport{
		Proxy:               utilnet.NewProxierWithNoProxyCIDR(http.ProxyFromEnvironment),
		DialContext:         (&net.Dialer{KeepAlive: 10 * time.Second}).DialContext,
		TLSClientConfig:     tlsConfig,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     90 * time.Second,
		// Compression shrinks a list to a fifth, which pays everywhere but on loopback.
		DisableCompression: config.DisableCompression || isLoopback(server.Hostname()),
		ForceAttemptHTTP2:  true,
		// A watch is silent for minutes, so only a ping shows that it is dead.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 10 * time.Second},
	}
	if config.Proxy != nil {
		base.Proxy = config.Proxy
	}
	return base, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
