// Package retry repeats a request after a transient failure.
package retry

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/model"
)

// longestRetryAfter is where an API server's priority and fairness stops doubling its Retry-After.
const longestRetryAfter = 32 * time.Second

// Schedule says how long to keep trying. The zero value tries once.
type Schedule struct {
	// Attempts bounds the failures. A 429 does not count: a busy server is
	// waited for as long as Patience allows.
	Attempts int
	// Wait is the first pause. It doubles each time.
	Wait time.Duration
	// Patience is the time after which no further attempt starts. A 429 that
	// asks for a longer wait than any before adds that wait to it.
	Patience time.Duration
}

// Default gives up on a server that keeps failing in about four seconds, and on
// one that keeps throttling in twenty, plus the waits that it asks for.
func Default() Schedule {
	return Schedule{Attempts: 5, Wait: 250 * time.Millisecond, Patience: 20 * time.Second}
}

// Do calls attempt until it returns anything but a *model.TransientError, or
// the schedule or the context ends. It returns the last error.
func (s Schedule) Do(ctx context.Context, attempt func() error) error {
	deadline, wait := time.Now().Add(s.Patience), s.Wait
	var longestAsked time.Duration
	for failures := 0; ; wait *= 2 {
		err := attempt()
		transient, ok := errors.AsType[*model.TransientError](err)
		if !ok {
			return err
		}
		if !transient.Throttled {
			failures++
		} else if asked := transient.RetryAfter; longestAsked < asked && asked <= longestRetryAfter {
			longestAsked, deadline = asked, deadline.Add(asked)
		}
		// The jitter keeps parallel requests from coming back together.
		pause := max(wait, transient.RetryAfter) + rand.N(wait/4+1)
		if failures >= s.Attempts || time.Now().Add(pause).After(deadline) {
			return err
		}
		if cause := Sleep(ctx, pause); cause != nil {
			return errors.Join(cause, err)
		}
	}
}

// ForStatus marks err as transient if the reply's status says that it is.
func ForStatus(err error, status int, header http.Header) error {
	if status != http.StatusTooManyRequests && status != http.StatusRequestTimeout && status < http.StatusInternalServerError {
		return err
	}
	seconds, _ := strconv.ParseUint(header.Get("Retry-After"), 10, 16)
	return &model.TransientError{
		Err:        err,
		Throttled:  status == http.StatusTooManyRequests,
		RetryAfter: time.Duration(seconds) * time.Second,
	}
}

// Sleep returns early, with the cause, when ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
