package format

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// jsonOptions gives omitempty the meaning that it has in the model's tags.
var jsonOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsonv1.OmitEmptyWithLegacySemantics(true))

// marshal returns one line of JSON that is safe to show on a terminal.
func marshal[T any](value T) ([]byte, error) {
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

func newMappingWriter(w *bufio.Writer, format Format) *mappingWriter {
	if format == YAML {
		return &mappingWriter{w: w, yaml: newYAMLEncoder()}
	}
	return &mappingWriter{w: w}
}

func (m *mappingWriter) write(data []byte) {
	_, err := m.w.Write(data)
	m.err = cmp.Or(m.err, err)
}

func (m *mappingWriter) key(key string) {
	switch {
	case m.yaml != nil:
		put(m.w, key, ":")
	case m.started:
		put(m.w, ",\n  \"", key, "\": ")
	default:
		put(m.w, "{\n  \"", key, "\": ")
	}
	m.started = true
}

// writeFields writes each field of a struct as a key.
func writeFields[T any](m *mappingWriter, fields T) {
	data, err := marshal(fields)
	m.err = cmp.Or(m.err, err)
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	for _, err = decoder.ReadToken(); err == nil && decoder.PeekKind() == '"'; {
		name, _ := decoder.ReadToken()
		m.key(name.String())
		var value jsontext.Value
		if value, err = decoder.ReadValue(); m.yaml != nil {
			value = m.yaml.afterKey(value)
		}
		m.write(value)
	}
}

// writeList writes a key with a list. It stops at the first error.
func writeList[T any](m *mappingWriter, key string, entries iter.Seq[T]) {
	m.key(key)
	first, between, end, empty := "[\n    ", ",\n    ", "\n  ]", "[]"
	if m.yaml != nil {
		first, between, end, empty = "\n", "", "", " []\n"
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
		put(m.w, first)
		m.write(data)
		first, empty = between, end
	}
	put(m.w, empty)
}

func (m *mappingWriter) close() error {
	if m.yaml == nil {
		put(m.w, "\n}\n")
	}
	return m.err
}
