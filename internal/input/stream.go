package input

import (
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

func (s *jsonStream) value() (Document, error) {
	value, err := s.ReadValue()
	return Document{File: s.file, Line: s.lineAt(s.InputOffset() - int64(len(value))), json: value}, err
}

// stream reads one JSON object, and holds no more than one entry of it at a time.
func (e *entryReader) stream(source io.Reader, line int) (Document, error) {
	s := &jsonStream{file: e.file, source: source, line: line}
	s.Decoder = newDecoder(s, false)
	if s.PeekKind() != '{' {
		return Document{}, Errorf(e.file, line, "expected an object with apiVersion and kind")
	}
	rest, err := e.members(s)
	if err != nil {
		return Document{}, s.fault(err)
	}
	if _, err := s.ReadToken(); !errors.Is(err, io.EOF) {
		return Document{}, Errorf(e.file, s.lineAt(s.InputOffset()), "more text follows the end of the document")
	}
	return Document{File: e.file, Line: line, node: rest}, nil
}

func (e *entryReader) members(s *jsonStream) (*yaml.Node, error) {
	rest := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Style: yaml.FlowStyle, Line: s.line}
	_, err := s.ReadToken()
	for err == nil && s.PeekKind() != '}' {
		var key, value *yaml.Node
		if key, err = e.member(s, ""); err == nil {
			value, err = e.member(s, key.Value)
		}
		rest.Content = append(rest.Content, key, value)
	}
	if err == nil {
		_, err = s.ReadToken()
	}
	return rest, err
}

// member reads the next value. Of a long list it returns an empty one.
func (e *entryReader) member(s *jsonStream, key string) (*yaml.Node, error) {
	if e.Lists[key] == nil || s.PeekKind() != '[' {
		doc, err := s.value()
		if err != nil {
			return nil, err
		}
		return doc.Node(), nil
	}
	_, err := s.ReadToken()
	list := &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Line: s.lineAt(s.InputOffset())}
	for err == nil && s.PeekKind() != ']' {
		var doc Document
		if doc, err = s.value(); err == nil {
			e.entry(key, doc)
		}
	}
	if err == nil {
		_, err = s.ReadToken()
	}
	return list, err
}
