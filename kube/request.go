package kube

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prune-review/prune-review/model"
)

const (
	jsonType     = "application/json"
	protobufType = "application/vnd.kubernetes.protobuf"

	// With the pauses between attempts, defaultSilence ends a request that
	// keeps failing or hanging within 30 seconds.
	defaultSilence  = 25 * time.Second
	defaultDeadline = 5 * time.Minute
	// maxReplyBytes is some eighty times a large page.
	maxReplyBytes = 256 << 20
)

var errReplyTooLarge = fmt.Errorf("the reply is larger than the limit of %d MiB", maxReplyBytes>>20)

// apiRequest is one call of the API. Its zero parts mean a GET of JSON.
type apiRequest struct {
	method, path string
	query        url.Values
	accept       string
	contentType  string
	body         []byte
	// into receives the reply, so that a list can use one buffer for all pages.
	into *bytes.Buffer
}

// apiReply is a whole, successful answer.
type apiReply struct {
	body   []byte
	header http.Header
}

func (r apiReply) isProtobuf() bool {
	return strings.HasPrefix(r.header.Get("Content-Type"), protobufType)
}

// getJSON reads one document, with retries.
func (c *Client) getJSON(ctx context.Context, path string, into any) error {
	reply, err := c.read(ctx, apiRequest{path: path})
	if err != nil {
		return err
	}
	if err := json.Unmarshal(reply.body, into); err != nil {
		return fmt.Errorf("cannot decode the reply for %s: %w", path, err)
	}
	return nil
}

// read makes a request that changes nothing, and repeats it while its failure is transient.
func (c *Client) read(ctx context.Context, r apiRequest) (reply apiReply, err error) {
	start := time.Now()
	err = c.retries.Do(ctx, func() (err error) {
		// The attempts share the allowance, or a late one could double it.
		reply, err = c.attempt(ctx, r, max(c.silence-time.Since(start), min(c.silence, 5*time.Second)))
		if busy, ok := errors.AsType[*model.TransientError](err); ok && busy.Throttled {
			start = time.Now().Add(busy.RetryAfter) // a wait that the server asks for is no silence
		}
		return err
	})
	return reply, err
}

// send makes one attempt at a request.
func (c *Client) send(ctx context.Context, r apiRequest) (apiReply, error) {
	return c.attempt(ctx, r, c.silence)
}

func (c *Client) attempt(ctx context.Context, r apiRequest, silence time.Duration) (apiReply, error) {
	return withLogin(ctx, c, func(l *login) (apiReply, error) { return c.attemptAs(ctx, l, r, silence) })
}

func (c *Client) attemptAs(ctx context.Context, l *login, r apiRequest, silence time.Duration) (apiReply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.deadline, timeoutError(c.deadline))
	defer cancel()
	ctx, alarm, stop := withAlarm(ctx, silence)
	defer stop()
	response, err := c.openAs(ctx, l, r)
	if err != nil {
		return apiReply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.ContentLength > maxReplyBytes {
		return apiReply{}, errReplyTooLarge
	}
	buffer := cmp.Or(r.into, new(bytes.Buffer))
	buffer.Reset()
	buffer.Grow(int(response.ContentLength) + bytes.MinRead + 1)
	body := livelyReader{Reader: response.Body, alarm: alarm, silence: silence}
	if _, err := buffer.ReadFrom(io.LimitReader(body, maxReplyBytes)); err != nil {
		return apiReply{}, c.transportError(ctx, err)
	}
	if buffer.Len() == maxReplyBytes {
		return apiReply{}, errReplyTooLarge
	}
	return apiReply{body: buffer.Bytes(), header: response.Header}, nil
}

// open returns a successful response. The caller sets the deadline, and closes the body.
func (c *Client) open(ctx context.Context, r apiRequest) (*http.Response, error) {
	return withLogin(ctx, c, func(l *login) (*http.Response, error) { return c.openAs(ctx, l, r) })
}

func (c *Client) openAs(ctx context.Context, l *login, r apiRequest) (*http.Response, error) {
	address := c.base.String() + r.path
	if len(r.query) > 0 {
		address += "?" + r.query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, http.MethodGet), address, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", cmp.Or(r.accept, jsonType))
	if r.body != nil {
		request.Header.Set("Content-Type", cmp.Or(r.contentType, jsonType))
	}
	response, err := l.http.Do(request)
	if err != nil {
		return nil, c.transportError(ctx, err)
	}
	if response.StatusCode/100 != 2 {
		defer func() { _ = response.Body.Close() }()
		return nil, c.refusal(response)
	}
	return response, nil
}
