package files

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Syntax is the language in which a file is written.
type Syntax string

// The syntaxes.
const (
	JSON Syntax = "json"
	YAML Syntax = "yaml"
)

// jsonOptions gives omitempty the meaning that it has in the model's tags.
var jsonOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsonv1.OmitEmptyWithLegacySemantics(true))

// Marshal returns one line of JSON that is safe to show on a terminal.
func Marshal[T any](value T) ([]byte, error) {
	data, err := json.Marshal(&value, jsonOptions)
	return escapeUnseen(data), err
}

// escapeUnseen escapes what JSON leaves bare, though a terminal acts on it or
// YAML forbids it: C1 controls, line separators and marks that reorder text.
func escapeUnseen(data []byte) []byte {
	var escaped []byte
	done := 0
	for i, c := range data {
		if c < 0x7f || !utf8.RuneStart(c) {
			continue
		}
		if r, size := utf8.DecodeRune(data[i:]); r <= 0xffff && !unicode.IsGraphic(r) {
			escaped = fmt.Appendf(append(escaped, data[done:i]...), `\u%04x`, r)
			done = i + size
		}
	}
	if done == 0 {
		return data
	}
	return append(escaped, data[done:]...)
}

// mappingWriter streams one mapping as YAML or JSON. In JSON each key and each
// entry of a list has a line, so that two files diff well.
type mappingWriter struct {
	w *bufio.Writer
	// yaml is nil for JSON.
	yaml    *yamlEncoder
	started bool
	err     error
}

func newMappingWriter(w io.Writer, syntax Syntax) *mappingWriter {
	m := &mappingWriter{w: bufio.NewWriterSize(w, 64<<10)}
	if syntax == YAML {
		m.yaml = &yamlEncoder{}
	}
	return m
}

// put writes text. The buffer keeps its first error for close.
func (m *mappingWriter) put(parts ...string) {
	for _, part := range parts {
		_, _ = m.w.WriteString(part)
	}
}

func (m *mappingWriter) write(data []byte) {
	_, err := m.w.Write(data)
	m.err = cmp.Or(m.err, err)
}

func (m *mappingWriter) key(key string) {
	switch {
	case m.yaml != nil:
		m.put(key, ":")
	case m.started:
		m.put(",\n  \"", key, "\": ")
	default:
		m.put("{\n  \"", key, "\": ")
	}
	m.started = true
}

// writeFields writes each field of a struct as a key.
func writeFields[T any](m *mappingWriter, fields T) {
	data, err := Marshal(fields)
	m.err = cmp.Or(m.err, err)
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	for _, err = decoder.ReadToken(); err == nil && decoder.PeekKind() == '"'; {
		name, _ := decoder.ReadToken()
		m.key(name.String())
		var value jsontext.Value
		value, err = decoder.ReadValue()
		if m.yaml != nil {
			value = m.yaml.afterKey(value)
		}
		m.write(value)
	}
}

// writeList writes a key with a list. It stops at the first error.
func writeList[T any](m *mappingWriter, key string, entries iter.Seq[T]) {
	m.key(key)
	// before and after change once there is an entry.
	before, between, end, after := "[\n    ", ",\n    ", "\n  ]", "[]"
	if m.yaml != nil {
		before, between, end, after = "\n", "", "", " []\n"
	}
	var line bytes.Buffer
	encoder := jsontext.NewEncoder(&line, jsonOptions)
	var entry T
	for entry = range entries {
		line.Reset()
		if m.err = cmp.Or(m.err, json.MarshalEncode(encoder, &entry)); m.err != nil {
			return
		}
		data := escapeUnseen(bytes.TrimSpace(line.Bytes()))
		if m.yaml != nil {
			data = m.yaml.item(data)
		}
		m.put(before)
		m.write(data)
		before, after = between, end
	}
	m.put(after)
}

func (m *mappingWriter) close() error {
	if m.yaml == nil {
		m.put("\n}\n")
	}
	return cmp.Or(m.err, m.w.Flush())
}
