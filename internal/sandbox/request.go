package sandbox

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Service names one of the two servers.
type Service string

// The services.
const (
	API      Service = "api"
	Registry Service = "registry"
)

// maxBody is the real API server's limit on a request.
const maxBody = 3 << 20

// Request is a request as hooks and the log see it.
type Request struct {
	Service Service
	Method  string
	Path    string
	Query   url.Values
	Header  http.Header
	Body    []byte
	// Access is what the request asks of the API; it is zero for discovery and the registry.
	Access Access
}

// Writes reports whether the request would change something.
func (r Request) Writes() bool {
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	return !reads && !r.dryRun() && !strings.HasSuffix(r.Path, "reviews") && r.Path != tokenPath
}

// Lists reports whether the request is for a page of a resource, such as "images". The
// cluster's settings, which share names such as that one, need their group: "images.config.openshift.io".
func (r Request) Lists(resource string) bool {
	named := r.Access.Resource == resource && r.Access.Group != "config.openshift.io" || r.Access.groupResource().String() == resource
	return r.Access.Verb == "list" && named
}

// MetadataOnly reports whether the request asks for objects without their bodies.
func (r Request) MetadataOnly() bool {
	return strings.Contains(r.Header.Get("Accept"), "as="+partialKind)
}

func (r Request) dryRun() bool {
	if r.Method == http.MethodDelete {
		if options, err := r.deleteOptions(); err == nil && len(options.DryRun) > 0 {
			return true
		}
	}
	return r.Query.Has("dryRun")
}

// String returns the method and the path.
func (r Request) String() string { return r.Method + " " + r.Path }

// Interceptor sees a request before the sandbox does, and reports whether it answered it.
type Interceptor func(w http.ResponseWriter, raw *http.Request, r Request) (answered bool)

// Intercept adds an interceptor, for replies that a Hook cannot give.
func (s *Server) Intercept(interceptor Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interceptors = append(s.interceptors, interceptor)
}

// Hang is for a handler that never answers. It waits for the client to go, and then drops the
// connection: a handler that returned would send a 200, which a client may still read as it hangs up.
func Hang(r *http.Request) {
	<-r.Context().Done()
	panic(http.ErrAbortHandler)
}

// Hook calls a function before each request is served, from many goroutines at once. It may
// sleep, or change the cluster. It returns 0 to go on, or the status to fail the request with.
func (s *Server) Hook(hook func(Request) (status int)) {
	s.Intercept(func(w http.ResponseWriter, _ *http.Request, r Request) bool {
		status := hook(r)
		if status == 0 {
			return false
		}
		if status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "1")
		}
		if r.Service == Registry {
			registryError(w, status, "UNKNOWN")
		} else {
			writeError(w, injectedError(status, r.Access))
		}
		return true
	})
}

// Requests returns every request so far, in the order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Writes returns the requests so far that would change something.
func (s *Server) Writes() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return !r.Writes() })
}

func (s *Server) handler(service Service, serve func(http.ResponseWriter, *http.Request, Request)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, raw *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, raw.Body, maxBody))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		raw.Body = io.NopCloser(bytes.NewReader(body))
		r := Request{Service: service, Method: raw.Method, Path: raw.URL.Path, Query: raw.URL.Query(), Header: raw.Header, Body: body}
		if service == API {
			r.Access = accessOf(r)
		}
		s.mu.Lock()
		s.requests = append(s.requests, r)
		interceptors := s.interceptors
		s.mu.Unlock()
		for _, intercept := range interceptors {
			if intercept(w, raw, r) {
				return
			}
		}
		serve(w, raw, r)
	})
}
