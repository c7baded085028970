package api

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

const (
	maxRefusalBytes  = 64 << 10
	maxMessageLength = 400
	// unknownPath is an API server's 404 for a path that it does not route, as while it starts.
	unknownPath = "the server could not find the requested resource"
)

var (
	ErrBadLogin = errors.New("the login was refused")
	errExpired  = errors.New("the resource version has expired")
)

// StatusError is a server's refusal.
type StatusError struct {
	Code    int
	Message string
	// notFound is set when the API itself says that what was asked for does not
	// exist. A proxy's 404 does not say so, nor does that of an unknown path.
	notFound bool
}

func (e *StatusError) Error() string { return e.Message }

func (e *StatusError) Unwrap() error {
	switch e.Code {
	case http.StatusUnauthorized:
		return ErrBadLogin
	case http.StatusForbidden:
		return model.ErrForbidden
	case http.StatusNotFound:
		if e.notFound {
			return model.ErrNotFound
		}
	case http.StatusConflict:
		return model.ErrConflict
	case http.StatusGone:
		return errExpired
	}
	return nil
}

// HasStatus reports whether err is a reply with that HTTP status, from the API or from a proxy.
func HasStatus(err error, code int) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && refusal.Code == code
}

// TimeoutError is the time after which a request was given up.
type TimeoutError time.Duration

func (e TimeoutError) Error() string {
	return fmt.Sprintf("no answer in %s (a longer request timeout allows more)", time.Duration(e).Round(100*time.Millisecond))
}

func (TimeoutError) Unwrap() error { return fault.Timeout }

func (c *Client) Refusal(response *http.Response) error {
	code := response.StatusCode
	status := readStatus(response)
	detail := quotable(status.Message, response.Request)
	notFound := status.Reason == metav1.StatusReasonNotFound && status.Message != unknownPath
	message := fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusUnauthorized && c.Server.Scheme != "https":
		message = fmt.Sprintf("%s wants a login, and none is ever sent over plain HTTP: use its https address", c.Server)
	case code == http.StatusUnauthorized:
		message = fmt.Sprintf("%s refused the login: the token has expired, or is not valid there\nlog in again with `oc login`", c.Server)
		return fault.LoginRefused.Errorf("%w", &StatusError{Code: code, Message: message})
	case code/100 == 3:
		message += ", and a redirect is never followed: give the API server's own address"
	case detail != "":
		message += ": " + detail
	case code == http.StatusNotFound && !notFound:
		message += ", but not as the API does: check any proxy in between"
	}
	return retry.ForStatus(&StatusError{Code: code, Message: message, notFound: notFound}, code, response.Header)
}

// readStatus returns the zero Status for a reply that is none.
func readStatus(response *http.Response) metav1.Status {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes))
	var status metav1.Status
	var envelope runtime.Unknown
	if enveloped, ok := bytes.CutPrefix(body, []byte("k8s\x00")); ok && envelope.Unmarshal(enveloped) == nil {
		_ = status.Unmarshal(envelope.Raw) // with no message, the code must do
	} else {
		_ = json.Unmarshal(body, &status)
	}
	return status
}

// quotable shortens a server's words, and leaves out the token if they echo it.
func quotable(message string, sent *http.Request) string {
	if _, secret, _ := strings.Cut(sent.Header.Get("Authorization"), " "); secret != "" {
		message = strings.ReplaceAll(message, secret, "[token]")
	}
	if len(message) > maxMessageLength {
		message = strings.ToValidUTF8(message[:maxMessageLength], "") + "..."
	}
	return message
}

// TransportError explains a request that got no whole reply.
func (c *Client) TransportError(ctx context.Context, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the whole URL says less than the caller will
	}
	err = cmp.Or(context.Cause(ctx), err)
	_, timedOut := errors.AsType[TimeoutError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case ctx.Err() != nil && !timedOut:
		return err
	case untrusted:
		return fault.UntrustedServer.Errorf("cannot trust %s: %w\nput its certificate authority in the kubeconfig", c.Server, err)
	case strings.HasPrefix(err.Error(), "getting credentials"): // client-go gives this error no type
		return pluginError(err)
	}
	return &model.TransientError{Err: fmt.Errorf("cannot reach %s: %w", c.Server, err)}
}
