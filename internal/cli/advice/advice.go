// Package advice adds to an error the way out that only the command line knows,
// such as the flag to give. No library package names a flag itself.
package advice

import (
	"cmp"
	"errors"
	"fmt"
)

// row is the advice for one cause.
type row struct {
	// Cause is matched with errors.Is.
	Cause error
	// Text is the whole message, with %s for the error's own.
	Text string
	// Write replaces both where the advice needs the fields of an error. It
	// returns "" for any other error.
	Write func(err error, message string) string
}

// typed is the row for the errors of one type.
func typed[E error](write func(cause E, message string) string) row {
	return row{Write: func(err error, message string) string {
		if cause, ok := errors.AsType[E](err); ok {
			return write(cause, message)
		}
		return ""
	}}
}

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
	for _, r := range table {
		if r.Write == nil && errors.Is(err, r.Cause) {
			message = fmt.Sprintf(r.Text, message)
		} else if r.Write != nil {
			message = cmp.Or(r.Write(err, message), message)
		}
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
