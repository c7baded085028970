package registry

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// maxReplyBytes is far above any reply that a Client needs; the rest is not read.
const maxReplyBytes = 64 << 10

// endpoint is a registry whose scheme is settled.
type endpoint struct {
	Address
	transport http.RoundTripper
}

func (e *endpoint) url(path string) string { return e.Scheme + "://" + e.Host + path }

// reply is an answer, whatever its status.
type reply struct {
	host, method string
	status       int
	header       http.Header
	// code is the registry's word for an error, such as BLOB_UNKNOWN. No other
	// text of a reply is kept, because a server could echo the token in it.
	code string
}

// send follows no redirect: Go would turn a DELETE into a GET, whose 200 looks
// like success.
func (e *endpoint) send(parent context.Context, method, path string) (reply, error) {
	ctx, cancel := context.WithTimeout(parent, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, e.url(path), nil)
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("User-Agent", "prune-review")
	client := http.Client{
		Transport:     e.transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		if parent.Err() != nil {
			return reply{}, context.Cause(parent)
		}
		return reply{}, connectionError(e.Host, err)
	}
	defer func() { _ = response.Body.Close() }()
	return reply{host: e.Host, method: method, status: response.StatusCode, header: response.Header, code: errorCode(response.Body)}, nil
}

var codeForm = regexp.MustCompile(`^[A-Z_]{1,32}$`)

func errorCode(body io.Reader) string {
	var document struct{ Errors []transport.Diagnostic }
	// The status is the answer. A body that breaks off only loses a detail.
	data, _ := io.ReadAll(io.LimitReader(body, maxReplyBytes))
	if json.Unmarshal(data, &document) != nil || len(document.Errors) == 0 {
		return ""
	}
	return codeForm.FindString(string(document.Errors[0].Code))
}
