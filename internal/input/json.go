package input

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

var errCutShort = errors.New("the JSON is cut short: the file ends before every bracket is closed")

// jsonReader is a decoder that knows its line.
type jsonReader struct {
	*jsontext.Decoder
	file string
	// line is that of the offset counted, and pending is the text from there on.
	line    int
	counted int64
	pending []byte
	// err is the first error, which ends the reading.
	err error
}

func newDecoder(source io.Reader, allowDuplicates bool) *jsontext.Decoder {
	return jsontext.NewDecoder(source, jsontext.AllowDuplicateNames(allowDuplicates), jsontext.AllowInvalidUTF8(true))
}

func newJSONReader(file string, s section, allowDuplicates bool) *jsonReader {
	return &jsonReader{Decoder: newDecoder(bytes.NewBuffer(s.text), allowDuplicates), file: file, line: s.line, pending: s.text}
}

func (d Document) reader() *jsonReader {
	return newJSONReader(d.File, section{text: d.json, line: d.Line}, true)
}

// Write adds to the pending text, for a decoder that reads a stream.
func (r *jsonReader) Write(text []byte) (int, error) {
	r.pending = append(r.pending, text...)
	return len(text), nil
}

// lineAt returns the line of an offset, which must not be before the last one.
func (r *jsonReader) lineAt(offset int64) int {
	n := min(max(offset-r.counted, 0), int64(len(r.pending)))
	r.line += newlines(r.pending[:n])
	r.counted, r.pending = r.counted+n, r.pending[n:]
	return r.line
}

func (r *jsonReader) token() jsontext.Token {
	token, err := r.ReadToken()
	r.err = cmp.Or(r.err, err)
	r.lineAt(r.InputOffset())
	return token
}

// value reads the next value. After an error it returns null.
func (r *jsonReader) value() Document {
	value, err := r.ReadValue()
	if r.err = cmp.Or(r.err, err); r.err != nil {
		return Document{File: r.file, Line: r.line, json: []byte("null")}
	}
	line := r.lineAt(r.InputOffset() - int64(len(value)))
	return Document{File: r.file, Line: line, json: r.pending[:len(value):len(value)]}
}

// members enters an object or an array. It yields each key, or "" for each item,
// and the caller reads the value.
func (r *jsonReader) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		opening := r.token().Kind()
		if opening != '{' && opening != '[' {
			return
		}
		for r.err == nil && r.PeekKind() != '}' && r.PeekKind() != ']' {
			key := ""
			if opening == '{' {
				key = r.token().String()
			}
			if !yield(key) {
				return
			}
		}
		r.token()
	}
}

// fault gives the reader's error its file, line and cause.
func (r *jsonReader) fault() error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](r.err)
	if !ok {
		return fileError(r.file, r.err)
	}
	cause := errors.New("not valid JSON: " + syntax.Err.Error())
	switch {
	case errors.Is(r.err, io.ErrUnexpectedEOF):
		cause = errCutShort
	case errors.Is(r.err, jsontext.ErrDuplicateName):
		cause = duplicateKey(syntax.JSONPointer.LastToken())
	}
	return &Error{File: r.file, Line: r.lineAt(syntax.ByteOffset), Err: cause}
}

// json reads values that follow each other.
func (p parser) json(s section) (result parsed) {
	r := newJSONReader(p.file, s, p.AllowDuplicateKeys)
	for {
		switch doc := r.value(); {
		case errors.Is(r.err, io.EOF):
			return result
		case r.err != nil:
			return parsed{err: r.fault()}
		case !doc.isNull():
			result.docs = append(result.docs, doc)
		}
	}
}
