package input

import (
	"cmp"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// jsonStream is a decoder that knows its line.
type jsonStream struct {
	*jsontext.Decoder
	file   string
	source io.Reader
	// line is where the text that the decoder has consumed ends, as of counted.
	line    int
	counted int64
	// pending is the text that has been read from counted on.
	pending []byte
	// err is the first error, which ends the reading.
	err error
}

func (s *jsonStream) Read(p []byte) (int, error) {
	n, err := s.source.Read(p)
	s.pending = append(s.pending, p[:n]...)
	return n, err
}

// lineAt returns the line of an offset, which must not be before the last one.
func (s *jsonStream) lineAt(offset int64) int {
	n := min(max(offset-s.counted, 0), int64(len(s.pending)))
	s.line += newlines(s.pending[:n])
	s.counted, s.pending = s.counted+n, s.pending[n:]
	return s.line
}

func (s *jsonStream) fault(err error) error {
	if _, ok := errors.AsType[*jsontext.SyntacticError](err); !ok {
		return fileError(s.file, err)
	}
	offset, cause := jsonFault(err)
	return &Error{File: s.file, Line: s.lineAt(offset), Err: cause}
}

// value reads the next value. After an error it returns null.
func (s *jsonStream) value() Document {
	value, err := s.ReadValue()
	if s.err = cmp.Or(s.err, err); s.err != nil {
		value = []byte("null")
	}
	return Document{File: s.file, Line: s.lineAt(s.InputOffset() - int64(len(value))), json: value}
}

// inside reads an object or an array, with a call of next for each member.
func (s *jsonStream) inside(next func()) {
	_, _ = s.ReadToken() // the caller has peeked at the bracket
	for s.err == nil && !isClosing(s.PeekKind()) {
		next()
	}
	_, err := s.ReadToken()
	s.err = cmp.Or(s.err, err)
}

// stream reads one JSON object, and holds no more than one entry of it at a time.
func (e *entryReader) stream(source io.Reader, line int) (Document, error) {
	s := &jsonStream{file: e.file, source: source, line: line}
	s.Decoder = newDecoder(s, false)
	if s.PeekKind() != '{' {
		return Document{}, Errorf(e.file, line, "expected an object with apiVersion and kind")
	}
	rest := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Style: yaml.FlowStyle, Line: line}
	s.inside(func() {
		key := s.value().Node()
		if e.Lists[key.Value] == nil || s.PeekKind() != '[' {
			rest.Content = append(rest.Content, key, s.value().Node())
			return
		}
		rest.Content = append(rest.Content, key, &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Line: key.Line})
		s.inside(func() { e.entry(key.Value, s.value()) })
	})
	if s.err != nil {
		return Document{}, s.fault(s.err)
	}
	if _, err := s.ReadToken(); !errors.Is(err, io.EOF) {
		return Document{}, Errorf(e.file, s.lineAt(s.InputOffset()), "more text follows the end of the document")
	}
	return Document{File: e.file, Line: line, node: rest}, nil
}
