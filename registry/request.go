package registry

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

const (
	// maxReplyBytes is far above any reply that a Client needs; the rest is not read.
	maxReplyBytes = 64 << 10
	maxCodeLength = 32
)

// endpoint is a registry whose scheme is known.
type endpoint struct {
	Address
	transport http.RoundTripper
}

func (e *endpoint) url(path string) string { return e.Scheme + "://" + e.Host + path }

// send follows no redirect: Go would turn a DELETE into a GET, whose 200 looks
// like success.
func (e *endpoint) send(parent context.Context, method, path string) (connect.Reply, error) {
	ctx, cancel := context.WithTimeout(parent, connect.RequestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, e.url(path), nil)
	if err != nil {
		return connect.Reply{}, err
	}
	request.Header.Set("User-Agent", "prune-review")
	client := http.Client{
		Transport:     e.transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		if parent.Err() != nil {
			return connect.Reply{}, context.Cause(parent)
		}
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		// A missing token, or a right that Options.Dial lacks, is no fault of the connection.
		if _, noToken := errors.AsType[tokenError](err); noToken || errors.Is(err, model.ErrForbidden) {
			return connect.Reply{}, err
		}
		return connect.Reply{}, connect.Explain(e.Host, err)
	}
	defer func() { _ = response.Body.Close() }()
	// The status is the answer. A body that breaks off only loses a detail.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return connect.Reply{Host: e.Host, Method: method, Status: response.StatusCode, Header: response.Header, Code: connect.ErrorCode(body, maxCodeLength)}, nil
}
