package objects

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// fields is an object of any kind, or a mapping inside one. Its numbers keep
// their spelling. Unlike a wire.Value, it can be kept, edited and encoded again for a backup.
type fields map[string]any

func parseFields(data []byte) (object fields, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&object); err != nil || object == nil {
		return nil, errors.New("it is not a Kubernetes object")
	}
	return object, nil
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
