// Package connect is what every client of a registry shares: trusted
// connections, and the words for a reply or a connection that fails.
package connect

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"time"
)

const (
	// RequestTimeout covers a whole request, from dialling to the end of the reply.
	RequestTimeout = 25 * time.Second
	connectTimeout = 10 * time.Second
	// idleConnections is as many requests as are ever in flight at once.
	idleConnections = 64
	maxHeaderBytes  = 64 << 10
)

// NewTransport returns connections that trust the system and the PEM bundles. It does not keep a caller
// from asking for an http:// URL.
func NewTransport(authorities [][]byte, insecure bool) *http.Transport {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, bundle := range authorities {
		roots.AppendCertsFromPEM(bundle)
	}
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: roots, InsecureSkipVerify: insecure},
		TLSHandshakeTimeout:    connectTimeout,
		ResponseHeaderTimeout:  RequestTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConnsPerHost:    idleConnections,
		// A router closes idle connections, and Go does not repeat a DELETE that meets one.
		IdleConnTimeout: 20 * time.Second,
	}
}
