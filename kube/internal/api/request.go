package api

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
	JSON     = "application/json"
	Protobuf = "application/vnd.kubernetes.protobuf"

	// With the pauses between attempts, defaultSilence ends a request that
	// keeps failing or hanging within 30 seconds.
	defaultSilence  = 25 * time.Second
	defaultDeadline = 5 * time.Minute
	// MaxReplyBytes is some eighty times a large page.
	MaxReplyBytes = 256 << 20
)

var errReplyTooLarge = fmt.Errorf("the reply is larger than the limit of %d MiB", MaxReplyBytes>>20)

// Request is one call of the API. Its zero parts mean a GET of JSON.
type Request struct {
	Method, Path string
	Query        url.Values
	Accept       string
	contentType  string
	Body         []byte
	// into receives the reply, so that a list can use one buffer for all pages.
	into *bytes.Buffer
}

// Reply is a whole, successful answer.
type Reply struct {
	Body   []byte
	header http.Header
}

func (r Reply) isProtobuf() bool {
	return strings.HasPrefix(r.header.Get("Content-Type"), Protobuf)
}

// GetJSON reads one document, with retries.
func (c *Client) GetJSON(ctx context.Context, path string, into any) error {
	reply, err := c.Read(ctx, Request{Path: path})
	if err != nil {
		return err
	}
	if err := json.Unmarshal(reply.Body, into); err != nil {
		return fmt.Errorf("cannot decode the reply for %s: %w", path, err)
	}
	return nil
}

// Read makes a request that changes nothing, and repeats it while its failure is transient.
func (c *Client) Read(ctx context.Context, r Request) (reply Reply, err error) {
	start := time.Now()
	err = c.Retries.Do(ctx, func() (err error) {
		// The attempts share the allowance, or a late one could double it.
		reply, err = c.attempt(ctx, r, max(c.Silence-time.Since(start), min(c.Silence, 5*time.Second)))
		if busy, ok := errors.AsType[*model.TransientError](err); ok && busy.Throttled {
			start = time.Now().Add(busy.RetryAfter) // a wait that the server asks for is no silence
		}
		return err
	})
	return reply, err
}

// Send makes one attempt at a request.
func (c *Client) Send(ctx context.Context, r Request) (Reply, error) {
	return c.attempt(ctx, r, c.Silence)
}

func (c *Client) attempt(ctx context.Context, r Request, silence time.Duration) (Reply, error) {
	return withLogin(ctx, c, func(l *login) (Reply, error) { return c.attemptAs(ctx, l, r, silence) })
}

func (c *Client) attemptAs(ctx context.Context, l *login, r Request, silence time.Duration) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.deadline, TimeoutError(c.deadline))
	defer cancel()
	ctx, alarm, stop := WithAlarm(ctx, silence)
	defer stop()
	response, err := c.openAs(ctx, l, r)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.ContentLength > MaxReplyBytes {
		return Reply{}, errReplyTooLarge
	}
	buffer := cmp.Or(r.into, new(bytes.Buffer))
	buffer.Reset()
	buffer.Grow(int(response.ContentLength) + bytes.MinRead + 1)
	body := resettingReader{Reader: response.Body, alarm: alarm, silence: silence}
	if _, err := buffer.ReadFrom(io.LimitReader(body, MaxReplyBytes)); err != nil {
		return Reply{}, c.TransportError(ctx, err)
	}
	if buffer.Len() == MaxReplyBytes {
		return Reply{}, errReplyTooLarge
	}
	return Reply{Body: buffer.Bytes(), header: response.Header}, nil
}

// Open returns a successful response. The caller sets the deadline, and closes the body.
func (c *Client) Open(ctx context.Context, r Request) (*http.Response, error) {
	return withLogin(ctx, c, func(l *login) (*http.Response, error) { return c.openAs(ctx, l, r) })
}

func (c *Client) openAs(ctx context.Context, l *login, r Request) (*http.Response, error) {
	address := c.Server.String() + r.Path
	if len(r.Query) > 0 {
		address += "?" + r.Query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.Method, http.MethodGet), address, bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", cmp.Or(r.Accept, JSON))
	if r.Body != nil {
		request.Header.Set("Content-Type", cmp.Or(r.contentType, JSON))
	}
	response, err := l.http.Do(request)
	if err != nil {
		return nil, c.TransportError(ctx, err)
	}
	if response.StatusCode/100 != 2 {
		defer func() { _ = response.Body.Close() }()
		return nil, c.Refusal(response)
	}
	return response, nil
}

// Call is kube.Client.Call.
func (c *Client) Call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request := Request{Method: method, Path: path, Body: body}
	if method == http.MethodPatch {
		request.contentType = "application/merge-patch+json"
	}
	reply, err := c.Send(ctx, request)
	return reply.Body, err
}
