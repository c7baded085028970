package registry

import (
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

// tokenError is a failure to get a token, which is no fault of the connection.
type tokenError struct{ error }

func (e tokenError) Unwrap() error { return e.error }

var (
	// ErrNoToken means that Options.Token has none to give.
	ErrNoToken error = tokenError{errors.New("the registry needs a token, and this login has none (a client certificate does not work there)\n" +
		"log in with `oc login`")}
	// ErrUnknownAuthority means that nobody in Trust has signed the registry's certificate.
	ErrUnknownAuthority = connect.ErrUnknownAuthority
)

// lacksRight is the error for a refusal. The fix ends the sentence "grant it with".
func lacksRight(r connect.Reply, action, right, fix string) error {
	return fmt.Errorf("%s is %w by the registry at %s: the token lacks the right `%s`, or has expired\ngrant it with %s, or log in again",
		action, model.ErrForbidden, r.Host, right, fix)
}

func notIntegrated(r connect.Reply) error {
	return fault.NotIntegrated.Errorf("%s is not OpenShift's integrated registry: it answered a %s with %s, unlike that registry", r.Host, r.Method, r)
}
