package registry

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// lookupTransport retries, and refuses the plain HTTP that go-containerregistry
// tries by itself for private addresses.
type lookupTransport struct {
	inner    *http.Transport
	insecure bool
	retries  retry.Schedule
	// down holds the failure of each server that was given up on, so that
	// hundreds of references to it do not each wait again.
	down sync.Map
}

// unanswered is a request that got no usable reply, in words for the user.
type unanswered string

func (e unanswered) Error() string { return string(e) }

func (t *lookupTransport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	if request.URL.Scheme != "https" && !t.insecure {
		return nil, unanswered("plain HTTP to " + request.URL.Host + " is refused: allow it with --force-insecure")
	}
	server := request.URL.Scheme + "://" + request.URL.Host
	if failure, ok := t.down.Load(server); ok {
		return nil, failure.(unanswered)
	}
	var body []byte
	if request.Body != nil { // a token request, which a retry must send again
		body, err = io.ReadAll(request.Body)
		if err = errors.Join(err, request.Body.Close()); err != nil {
			return nil, err
		}
	}
	err = t.retries.Do(request.Context(), func() error {
		response, err = t.attempt(request, body) //nolint:bodyclose // the caller closes it
		return err
	})
	if err == nil {
		return response, nil
	}
	failure := unanswered(lookupAdvice(err))
	transient, ok := errors.AsType[*model.TransientError](err)
	if ok && request.Context().Err() == nil && (transient.Throttled || request.URL.Path == "/v2/" || isTimeout(err)) {
		t.down.Store(server, failure)
	}
	return nil, failure
}

func (t *lookupTransport) attempt(request *http.Request, body []byte) (*http.Response, error) {
	if body != nil {
		request = request.Clone(request.Context())
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	response, err := t.inner.RoundTrip(request)
	if header, ok := errors.AsType[tls.RecordHeaderError](err); ok && string(header.RecordHeader[:]) == "HTTP/" {
		err = http.ErrSchemeMismatch // as http.Client would say
	}
	if err != nil {
		return nil, connectionError(request.URL.Host, err)
	}
	answer := reply{host: request.URL.Host, status: response.StatusCode, header: response.Header}
	if answer.status == http.StatusTooManyRequests || answer.status >= http.StatusInternalServerError {
		_ = response.Body.Close()
		return nil, answer.failure()
	}
	return response, nil
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

// lookupAdvice replaces the second line of a Client's message, which is about the integrated registry.
func lookupAdvice(err error) string {
	cause := firstLine(err)
	if errors.Is(err, http.ErrSchemeMismatch) {
		return cause + "; allow plain HTTP with --force-insecure"
	}
	if _, transient := errors.AsType[*model.TransientError](err); !transient {
		return cause + "; give its authority with --certificate-authority, or accept the risk with --force-insecure"
	}
	return cause
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// statusOf is 0 for an error that is not a refusal.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		return refusal.StatusCode
	}
	return 0
}

// isManifestUnknown tells the registry's "no" from a 404 of its token service, or of something that is no registry.
func isManifestUnknown(err error) bool {
	refusal, ok := errors.AsType[*transport.Error](err)
	return ok && refusal.StatusCode == http.StatusNotFound && refusal.Request != nil && strings.Contains(refusal.Request.URL.Path, "/manifests/")
}

// lookupFailure words an error. It repeats no body of a reply, in which a server could echo a password.
func lookupFailure(ref name.Reference, err error) error {
	answer := reply{host: ref.Context().RegistryStr(), status: statusOf(err)}
	if failure, ok := errors.AsType[unanswered](err); ok && answer.status == 0 {
		return failure
	}
	switch {
	case answer.refused():
		return fmt.Errorf("the registry at %[1]s answered %[2]s: log in with `docker login %[1]s`; some registries also say this of a repository that does not exist", answer.host, answer)
	case answer.status != 0:
		return fmt.Errorf("the server at %s answered %s before it said anything of the image", answer.host, answer)
	}
	return fmt.Errorf("cannot ask the registry at %s: %.300s", answer.host, firstLine(err))
}
