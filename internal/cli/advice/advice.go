// Package advice adds to an error the way out that only the command line knows,
// such as the flag to give. No library package names a flag itself.
package advice

import (
	"errors"
	"fmt"
)

// advised is an error whose message has its advice.
type advised struct {
	cause   error
	message string
}

func (e advised) Error() string { return e.message }
func (e advised) Unwrap() error { return e.cause }

// Add returns the error with the advice for each of its causes. Errors that
// were joined each get their own.
func Add(err error) error {
	if parts := joined(err); parts != nil {
		var all []error
		for _, part := range parts {
			all = append(all, Add(part))
		}
		return errors.Join(all...)
	}
	if _, done := errors.AsType[advised](err); done || err == nil {
		return err
	}
	message := err.Error()
	for _, advise := range table {
		message = advise(err, message)
	}
	return advised{err, message}
}

// joined returns the arguments of errors.Join, and nil for any other error.
func joined(err error) []error {
	multiple, ok := err.(interface{ Unwrap() []error })
	if !ok || fmt.Sprint(errors.Join(multiple.Unwrap()...)) != err.Error() {
		return nil
	}
	return multiple.Unwrap()
}
