package oci

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

// Transport retries, and refuses the plain HTTP that go-containerregistry
// tries by itself for private addresses.
type Transport struct {
	Inner    *http.Transport
	insecure bool
	Retries  retry.Schedule
	// down holds the failure of each server that was given up on, so that
	// hundreds of references to it do not each wait again.
	down sync.Map
}

// UnansweredError is a request that got no usable reply, in words for the user.
type UnansweredError struct{ error }

func (e UnansweredError) Unwrap() error { return e.error }

// unanswered keeps only the words of err, whose own cause leads to advice about the integrated registry.
func unanswered(err error) UnansweredError {
	if errors.Is(err, http.ErrSchemeMismatch) {
		return UnansweredError{fault.PlainHTTP.Errorf("%s", firstLine(err))}
	}
	if _, transient := errors.AsType[*model.TransientError](err); !transient {
		return UnansweredError{fault.UntrustedRegistry.Errorf("%s", firstLine(err))}
	}
	return UnansweredError{errors.New(firstLine(err))}
}

func (t *Transport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	if request.URL.Scheme != "https" && !t.insecure {
		return nil, UnansweredError{fault.PlainHTTP.Errorf("plain HTTP to %s is refused", request.URL.Host)}
	}
	server := request.URL.Scheme + "://" + request.URL.Host
	if failure, ok := t.down.Load(server); ok {
		return nil, failure.(UnansweredError)
	}
	var body []byte
	if request.Body != nil { // a token request, which a retry must send again
		body, err = io.ReadAll(request.Body)
		if err = errors.Join(err, request.Body.Close()); err != nil {
			return nil, err
		}
	}
	err = t.Retries.Do(request.Context(), func() error {
		response, err = t.attempt(request, body) //nolint:bodyclose // the caller closes it
		return err
	})
	if err == nil {
		return response, nil
	}
	failure := unanswered(err)
	transient, ok := errors.AsType[*model.TransientError](err)
	if ok && request.Context().Err() == nil && (transient.Throttled || request.URL.Path == "/v2/" || isTimeout(err)) {
		t.down.Store(server, failure)
	}
	return nil, failure
}

func (t *Transport) attempt(request *http.Request, body []byte) (*http.Response, error) {
	if body != nil {
		request = request.Clone(request.Context())
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	response, err := t.Inner.RoundTrip(request)
	if connect.SpokePlainHTTP(err) {
		err = http.ErrSchemeMismatch // as http.Client would say
	}
	if err != nil {
		return nil, connect.Explain(request.URL.Host, err)
	}
	answer := connect.Reply{Host: request.URL.Host, Status: response.StatusCode, Header: response.Header}
	if answer.Status == http.StatusTooManyRequests || answer.Status >= http.StatusInternalServerError {
		_ = response.Body.Close()
		return nil, answer.Failure()
	}
	return response, nil
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}
