package kube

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

// newHTTPClient puts client-go's logins on a transport of our own, since its
// shared one keeps too few connections.
func newHTTPClient(config *rest.Config, server *url.URL) (*http.Client, error) {
	login, err := config.TransportConfig()
	if err != nil {
		return nil, err
	}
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
	authenticated, err := transport.HTTPWrappersForConfig(login, base)
	if err != nil {
		return nil, err
	}
	return &http.Client{
		Transport: authenticated,
		// The login would follow a redirect to any host, and a DELETE would become a GET.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
