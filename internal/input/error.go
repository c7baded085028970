package input

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
)

// Error is a fault in a file. Line counts from 1, and is 0 for the whole file.
type Error struct {
	File string
	Line int
	Err  error
}

// Errorf returns an Error.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s, line %d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// fileError names the file once, where the system's error would repeat it.
func fileError(name string, err error) error {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(name, over.Limit)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return &Error{File: name, Err: err}
}
