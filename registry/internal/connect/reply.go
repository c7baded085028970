package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// Reply is an answer, whatever its status.
type Reply struct {
	Host, Method string
	Status       int
	Header       http.Header
	// Code is the registry's word for an error, such as BLOB_UNKNOWN. No other
	// text of a reply is kept, because a server could echo the token in it.
	Code string
}

func (r Reply) String() string {
	text := strings.TrimSpace(fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)))
	if r.Code != "" {
		text += " (" + r.Code + ")"
	}
	return text
}

func (r Reply) Redirects() bool { return r.Status/100 == 3 }

// Refused covers a bad token and a missing right, which the registry does not tell apart.
func (r Reply) Refused() bool {
	return r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden
}

func (r Reply) Transient() bool {
	_, transient := errors.AsType[*model.TransientError](r.Failure())
	return transient
}

// Failure is the error for a reply that the caller did not hope for.
func (r Reply) Failure() error {
	err := fmt.Errorf("the registry at %s answered %s", r.Host, r)
	switch {
	case r.Redirects():
		return fault.Redirected.Errorf("%w, and a redirected %s is never followed", err, r.Method)
	case r.Status == http.StatusMethodNotAllowed:
		return fmt.Errorf("%w: it is read-only, or the stream still serves this content", err)
	case r.Status == http.StatusBadRequest && r.Code == "" && r.Header.Get("Docker-Distribution-Api-Version") != "":
		return &model.TransientError{Err: fmt.Errorf("%w: it could not check the token with the API server", err)}
	}
	return retry.ForStatus(err, r.Status, r.Header)
}

var codeForm = regexp.MustCompile(`^[A-Z_]+$`)

// ErrorCode returns the Code in the body of a reply, or "" if it has none of at most maxLength letters.
func ErrorCode(body []byte, maxLength int) string {
	var refusal struct{ Errors []struct{ Code string } }
	if json.Unmarshal(body, &refusal) != nil || len(refusal.Errors) == 0 || len(refusal.Errors[0].Code) > maxLength {
		return ""
	}
	return codeForm.FindString(refusal.Errors[0].Code)
}
