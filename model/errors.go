package model

import (
	"errors"
	"time"
)

// What a server's refusal means. Clients wrap these, for errors.Is.
var (
	ErrNotFound  = errors.New("not found")
	ErrConflict  = errors.New("changed since it was read")
	ErrForbidden = errors.New("forbidden")
)

// TransientError is a failure that is worth another attempt: a 429, a 5xx,
// a timeout or a broken connection. A write that fails so may have been applied.
type TransientError struct {
	Err error
	// Throttled is set for a 429. RetryAfter is the wait that the server asked for.
	Throttled  bool
	RetryAfter time.Duration
}

func (e *TransientError) Error() string { return e.Err.Error() }
func (e *TransientError) Unwrap() error { return e.Err }
