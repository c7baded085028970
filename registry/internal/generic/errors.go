package generic

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

// explain words a request that got no answer from the registry. It repeats no body of a reply, in which a server could echo a password.
func (c *Client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure, ok := errors.AsType[unanswered](err); ok {
		return failure.error
	}
	refusal, ok := errors.AsType[*transport.Error](err)
	if !ok {
		return fmt.Errorf("cannot get a token for the registry at %s: its token service is at an address that is refused, or its answer is not understood", c.Base.Host)
	}
	reply := connect.Reply{Status: refusal.StatusCode}
	if reply.Refused() {
		return c.refused("the token service of "+c.Base.Host, reply)
	}
	return retry.ForStatus(fmt.Errorf("the token service of %s answered %s", c.Base.Host, reply), reply.Status, nil)
}

// Failure is the error for a reply that the caller did not hope for.
func (c *Client) Failure(reply Reply) error {
	if reply.Refused() {
		return c.refused("the registry at "+c.Base.Host, reply.Reply)
	}
	return retry.ForStatus(fmt.Errorf("the registry at %s answered %s", c.Base.Host, reply), reply.Status, reply.Header)
}

func (c *Client) refused(who string, reply connect.Reply) error {
	fix := "your login lacks the right or has expired"
	if c.Login == authn.Anonymous {
		fix = "you have no login for it"
	}
	return refusedError(fmt.Sprintf("%s answered %s: %s; log in with `docker login %[4]s` or `podman login %[4]s`", who, reply, fix, c.Base.Host))
}

type refusedError string

func (e refusedError) Error() string      { return string(e) }
func (refusedError) Is(target error) bool { return target == model.ErrForbidden }
