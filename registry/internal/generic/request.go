package generic

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/prune-review/prune-review/registry/internal/connect"
)

const (
	maxReply      = 64 << 20
	maxRedirects  = 5
	maxCodeLength = 64
)

// Request is one request to the registry's own host.
type Request struct {
	Method string
	// Path is escaped, and may have a query.
	Path   string
	Header http.Header
	Body   []byte
	// Peek reads only the first byte of a reply that succeeds.
	Peek bool
}

// Reply is an answer, whatever its status.
type Reply struct {
	connect.Reply
	Body []byte
}

// Decode reads a JSON body.
func (r Reply) Decode(target any) error {
	if json.Unmarshal(r.Body, target) != nil {
		return fmt.Errorf("the registry at %s answered with something other than the JSON expected: check the host, and any proxy before it", r.Host)
	}
	return nil
}

// Send sends a request through a transport. Only a read follows a redirect: a DELETE would turn into a GET, and seem to succeed.
func (c *Client) Send(ctx context.Context, through http.RoundTripper, r Request) (Reply, error) {
	timed, cancel := context.WithTimeout(ctx, connect.RequestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(timed, r.Method, c.Base.String()+r.Path, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, err
	}
	for key, values := range r.Header {
		request.Header[key] = values
	}
	client := http.Client{Transport: through, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects || r.Method != http.MethodGet && r.Method != http.MethodHead {
			return http.ErrUseLastResponse
		}
		next.Header.Del("Authorization") // the transport adds it again for the registry's own host
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, c.explain(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, limit := Reply{Reply: connect.Reply{Host: c.Base.Host, Method: r.Method, Status: response.StatusCode, Header: response.Header}}, int64(maxReply)
	if r.Peek && reply.Status/100 == 2 {
		limit = 1
	}
	if reply.Body, err = io.ReadAll(io.LimitReader(response.Body, limit)); err != nil {
		return Reply{}, c.explain(ctx, unanswered{explain(c.Base.Host, err)})
	}
	if len(reply.Body) == maxReply {
		return Reply{}, fmt.Errorf("the registry at %s sent a reply over the limit of %d MiB", c.Base.Host, maxReply>>20)
	}
	if reply.Status >= http.StatusBadRequest {
		reply.Code = connect.ErrorCode(reply.Body, maxCodeLength)
	}
	return reply, nil
}
