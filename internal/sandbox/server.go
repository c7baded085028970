package sandbox

import (
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Options say how a cluster is served. The zero value is a current cluster with a public route.
type Options struct {
	// JSONOnly serves no protobuf, and no aggregated discovery.
	JSONOnly bool
	// PageSize caps the pages of a paged list, below the client's limit.
	PageSize int
	// NoRoute leaves the streams' publicDockerImageRepository empty.
	NoRoute bool
	// Delegate puts the sandbox behind a real API server. The sandbox's API then trusts every
	// request, since that server has checked it, and the registry asks Delegate about tokens.
	Delegate Authorizer
}

// Server serves a cluster on loopback.
type Server struct {
	URL          string // of the API server
	RegistryHost string // "127.0.0.1:port"
	CA           []byte // signs the certificates of both, as PEM
	Token        string // of the user "admin", who may do anything
	Kubeconfig   string // a path; set by Serve only

	cluster  *Cluster
	options  Options
	servers  []*http.Server
	readOnly atomic.Bool

	mu           sync.Mutex
	users        map[string]user // by token
	interceptors []Interceptor
	requests     []Request
	down         map[string]bool // API groups
	lists        pagedLists
}

// Start serves the cluster until Close.
func (c *Cluster) Start(options Options) (*Server, error) {
	s := &Server{cluster: c, options: options, Token: newToken(), down: map[string]bool{}}
	s.users = map[string]user{s.Token: {"admin", func(Access) bool { return true }}}
	api, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the sandbox's API server: %w", err)
	}
	registry, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the sandbox's registry: %w", err), api.Close())
	}
	s.URL, s.RegistryHost = "https://"+api.Addr().String(), registry.Addr().String()
	if options.NoRoute {
		c.publish("")
	} else {
		c.publish(s.RegistryHost)
	}
	var certificate tls.Certificate
	certificate, s.CA = newCertificate()
	s.serve(api, certificate, s.handler(API, s.serveAPI))
	s.serve(registry, certificate, s.handler(Registry, s.serveRegistry))
	return s, nil
}

// publish takes the lock. It gives every stream its public address, and starts the history that
// watches read.
func (c *Cluster) publish(host string) {
	defer c.lock()()
	c.publicHost = host
	for _, r := range c.resources {
		if r.Kind == streamKind {
			for _, e := range c.table(r).list() {
				must(c.put(r, e.unstructured(r)))
			}
		}
	}
	c.served = true
}

func (s *Server) serve(listener net.Listener, certificate tls.Certificate, handler http.Handler) {
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{certificate}},
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // a failed handshake would be drawn over the demo's screen
	}
	s.servers = append(s.servers, server)
	go func() { _ = server.ServeTLS(listener, "", "") }() // it returns when Close is called
}

// Close stops both servers and drops their connections.
func (s *Server) Close() {
	for _, server := range s.servers {
		_ = server.Close() // nothing is left to do about a listener that fails to close
	}
}

// TB is the part of testing.TB that Serve needs; the binary does not link the package testing.
type TB interface {
	Helper()
	Fatal(args ...any)
	Cleanup(func())
	TempDir() string
}

// Serve starts the cluster for the length of a test, and writes its Kubeconfig.
func Serve(t TB, c *Cluster, options Options) *Server {
	t.Helper()
	s, err := c.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	s.Kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	if err := s.WriteKubeconfig(s.Kubeconfig, s.Token); err != nil {
		t.Fatal(err)
	}
	return s
}

// Config returns the admin's client configuration.
func (s *Server) Config() *rest.Config {
	return &rest.Config{Host: s.URL, BearerToken: s.Token, TLSClientConfig: rest.TLSClientConfig{CAData: s.CA}, QPS: -1}
}

// WriteKubeconfig writes a kubeconfig whose one context, "sandbox", logs in with the token.
func (s *Server) WriteKubeconfig(path, token string) error {
	const name = "sandbox"
	data, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: s.URL, CertificateAuthorityData: s.CA}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// SetReadOnly switches the registry's read-only mode, which refuses to delete links and, like the
// real one, still deletes blobs.
func (s *Server) SetReadOnly(readOnly bool) { s.readOnly.Store(readOnly) }

// SetDown makes an API group answer 503 and marks it stale in discovery, or brings it back.
func (s *Server) SetDown(group string, down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down[group] = down
}

func (s *Server) isDown(group string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.down[group]
}

func newToken() string { return "sha256~" + rand.Text() }
