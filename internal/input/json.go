package input

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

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

// jsonFault returns the place and the cause of a jsontext error, worded for
// the person who has to mend the file.
func jsonFault(err error) (offset int64, cause error) {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return 0, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return syntax.ByteOffset, errors.New("the JSON is cut short: the file ends before every bracket is closed")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return syntax.ByteOffset, duplicateKey(syntax.JSONPointer.LastToken())
	}
	return syntax.ByteOffset, errors.New("not valid JSON: " + syntax.Err.Error())
}

// blankExtras returns a copy with spaces in place of what editors allow in JSON
// and JSON does not: comments, and a comma before a closing bracket.
func blankExtras(text []byte) []byte {
	text = bytes.Clone(text)
	comma := -1
	for i := 0; i < len(text); i++ {
		if n := commentLength(text[i:]); n > 0 {
			for j := i; j < i+n; j++ {
				if text[j] != '\n' {
					text[j] = ' '
				}
			}
			i += n - 1
			continue
		}
		switch c := text[i]; {
		case isSpace(c):
			continue
		case c == ',':
			comma = i
			continue
		case c == '"':
			i += stringLength(text[i:]) - 1
		case (c == '}' || c == ']') && comma >= 0:
			text[comma] = ' '
		}
		comma = -1
	}
	return text
}

func commentLength(text []byte) int {
	switch {
	case text[0] == '#', bytes.HasPrefix(text, []byte("//")):
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return len(line)
	case bytes.HasPrefix(text, []byte("/*")):
		_, rest, _ := bytes.Cut(text[2:], []byte("*/"))
		return len(text) - len(rest)
	}
	return 0
}

// stringLength measures the quoted string that text starts with.
func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
