package advice

import (
	"errors"
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/text"
)

// row returns the message of an error with the advice for one cause, and unchanged for any other.
type row func(err error, message string) string

// adding is the row whose format is the whole message, with %s for the error's own.
func adding(cause error, format string) row {
	return func(err error, message string) string {
		if errors.Is(err, cause) {
			return fmt.Sprintf(format, message)
		}
		return message
	}
}

// replacing is the row for a flag that belongs inside the message, in place of a phrase.
func replacing(cause fault.Cause, phrase, flag string) row {
	return func(err error, message string) string {
		if errors.Is(err, cause) {
			return strings.Replace(message, phrase, flag, 1)
		}
		return message
	}
}

// withSubject is the row whose format takes the message, and then the error's subject.
func withSubject(cause fault.Cause, format string) row {
	return writing(cause, func(message, subject string) string { return fmt.Sprintf(format, message, subject) })
}

// withWord is withSubject for a subject that is to be pasted into a shell.
func withWord(cause fault.Cause, format string) row {
	return writing(cause, func(message, subject string) string { return fmt.Sprintf(format, message, text.ShellWord(subject)) })
}

func writing(cause fault.Cause, write func(message, subject string) string) row {
	return func(err error, message string) string {
		for e, ok := errors.AsType[*fault.Error](err); ok; e, ok = errors.AsType[*fault.Error](e.Err) {
			if e.Cause == cause {
				return write(message, e.Subject)
			}
		}
		return message
	}
}
