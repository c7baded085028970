package input

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

var errCutShort = errors.New("the JSON is cut short: the file ends before every bracket is closed")

func newDecoder(source io.Reader, allowDuplicates bool) *jsontext.Decoder {
	return jsontext.NewDecoder(source, jsontext.AllowDuplicateNames(allowDuplicates), jsontext.AllowInvalidUTF8(true))
}

// json reads values that follow each other.
func (p parser) json(s section) (result parsed) {
	decoder := newDecoder(bytes.NewBuffer(s.text), p.AllowDuplicateKeys)
	rest := s
	for {
		value, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return result
		}
		if err != nil {
			offset, cause := jsonFault(err)
			return parsed{err: &Error{File: p.file, Line: s.from(min(int(offset), len(s.text))).line, Err: cause}}
		}
		end := int(decoder.InputOffset())
		start := end - len(value)
		rest = rest.from(start - (len(s.text) - len(rest.text)))
		if value.Kind() != 'n' {
			result.docs = append(result.docs, Document{File: p.file, Line: rest.line, json: s.text[start:end:end]})
		}
	}
}

// jsonFault returns the offset and the cause of a jsontext error.
func jsonFault(err error) (offset int64, cause error) {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return 0, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return syntax.ByteOffset, errCutShort
	case errors.Is(err, jsontext.ErrDuplicateName):
		return syntax.ByteOffset, duplicateKey(syntax.JSONPointer.LastToken())
	}
	return syntax.ByteOffset, errors.New("not valid JSON: " + syntax.Err.Error())
}
