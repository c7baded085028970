package objects

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// fields is an object of any kind, or a mapping inside one. Its numbers keep
// their spelling.
type fields map[string]any

func parseFields(data []byte) (fields, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := readValue(decoder)
	object, ok := value.(map[string]any)
	if err != nil || !ok {
		return nil, errors.New("it is not a Kubernetes object")
	}
	return object, nil
}

// readValue gives what encoding/json does with UseNumber, without its second
// pass. The decoder bounds the depth.
func readValue(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), err
	case '0':
		return json.Number(token.String()), err
	case 't', 'f':
		return token.Bool(), err
	case '{':
		return readMapping(decoder)
	case '[':
		return readSequence(decoder)
	default:
		return nil, err
	}
}

func readMapping(decoder *jsontext.Decoder) (map[string]any, error) {
	mapping := map[string]any{}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return mapping, err
		}
		key := token.String()
		if mapping[key], err = readValue(decoder); err != nil {
			return nil, err
		}
	}
}

func readSequence(decoder *jsontext.Decoder) ([]any, error) {
	sequence := []any{}
	for decoder.PeekKind() != ']' {
		item, err := readValue(decoder)
		if err != nil {
			return nil, err
		}
		sequence = append(sequence, item)
	}
	_, err := decoder.ReadToken()
	return sequence, err
}

// at returns the mapping at a path, or nil.
func (f fields) at(path ...string) fields {
	for _, key := range path {
		f, _ = f[key].(map[string]any)
	}
	return f
}

// text returns a scalar as it was written, or "".
func (f fields) text(key string) string {
	switch value := f[key].(type) {
	case string:
		return value
	case json.Number, bool:
		return fmt.Sprint(value)
	}
	return ""
}

func (f fields) texts() map[string]string {
	if len(f) == 0 {
		return nil
	}
	texts := make(map[string]string, len(f))
	for key, value := range f {
		// This annotation repeats the whole object, a Secret's data included.
		if value != nil && key != lastAppliedNote {
			texts[key] = f.text(key)
		}
	}
	return texts
}

func listOf[T any](f fields, key string) []T {
	items, _ := f[key].([]any)
	var list []T
	for _, item := range items {
		if typed, ok := item.(T); ok {
			list = append(list, typed)
		}
	}
	return list
}
