package registry

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prune-review/prune-review/internal/input"
)

const (
	// requestTimeout covers a whole request, from dialling to the end of the reply.
	requestTimeout = 25 * time.Second
	connectTimeout = 10 * time.Second
	// idleConnections is as many requests as are ever in flight at once.
	idleConnections = 64
	maxHeaderBytes  = 64 << 10
)

// Trust says which certificates to accept. The zero value accepts those that
// the system does.
type Trust struct {
	// CAs are PEM bundles to trust beside the system's.
	CAs [][]byte
	// Insecure accepts any certificate, and a registry that speaks only plain HTTP.
	Insecure bool
}

// LoadTrust returns what --certificate-authority and --force-insecure ask for.
func LoadTrust(caFile string, insecure bool) (Trust, error) {
	if caFile == "" {
		return Trust{Insecure: insecure}, nil
	}
	if insecure {
		return Trust{}, errors.New("--certificate-authority cannot be specified with --force-insecure")
	}
	file, err := input.Read(caFile, 16*input.MiB)
	if err != nil {
		return Trust{}, fmt.Errorf("cannot read --certificate-authority: %w", err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(file.Text) {
		return Trust{}, fmt.Errorf("--certificate-authority %s holds no certificate: expected PEM text with -----BEGIN CERTIFICATE-----", caFile)
	}
	return Trust{CAs: [][]byte{file.Text}}, nil
}

// transport returns connections under this trust. It does not keep a caller
// from asking for an http:// URL.
func (t Trust) transport() *http.Transport {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, bundle := range t.CAs {
		roots.AppendCertsFromPEM(bundle)
	}
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: roots, InsecureSkipVerify: t.Insecure},
		TLSHandshakeTimeout:    connectTimeout,
		ResponseHeaderTimeout:  requestTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConnsPerHost:    idleConnections,
		// A router closes idle connections, and Go does not repeat a DELETE that meets one.
		IdleConnTimeout: 20 * time.Second,
	}
}
