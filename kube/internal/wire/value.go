package wire

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"time"
)

const maxPathBytes = 512

// Value is a place in a Tree. One that is missing, or of another type than a
// method expects, reads as empty. The zero value is missing.
type Value struct {
	tree *Tree
	at   int32
}

func (v Value) shape() shape {
	if v.at == 0 {
		return null
	}
	return v.node().shape
}

func (v Value) node() *node { return &v.tree.nodes[v.at] }

// Exists reports whether the value is there and not null.
func (v Value) Exists() bool { return v.shape() != null }

// IsObject reports whether the value has keys.
func (v Value) IsObject() bool { return v.shape() == object }

// IsArray reports whether the value is a list.
func (v Value) IsArray() bool { return v.shape() == array }

// IsText reports whether the value is a string.
func (v Value) IsText() bool { return v.shape() == text || v.shape() == escapedText }

// Get follows keys down through objects.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		if !v.IsObject() {
			return Value{}
		}
		v.at = v.tree.child(v.at, key)
	}
	return v
}

// Children yields the members of an object, or the items of a list.
func (v Value) Children() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.at == 0 {
			return
		}
		for at := v.node().first; at != 0 && yield(Value{v.tree, at}); {
			at = v.tree.nodes[at].next
		}
	}
}

// Len returns the number of children.
func (v Value) Len() int {
	if v.at == 0 || v.node().last == 0 {
		return 0
	}
	return int(v.tree.nodes[v.node().last].index) + 1
}

// Key returns the value's name in its object; for an item, that of its list.
func (v Value) Key() []byte {
	for ; v.at != 0; v.at = v.node().parent {
		if key := v.node().key; key != nil {
			return key
		}
	}
	return nil
}

// Bytes returns a string, or a JSON number as it was written.
func (v Value) Bytes() []byte {
	if v.at == 0 {
		return nil
	}
	n := v.node()
	if n.shape == escapedText {
		n.text, n.shape = unquote(n.text), text
	}
	return n.text
}

// unquote leaves a string with a bad escape as written, so that it can still be searched.
func unquote(quoted []byte) []byte {
	var decoded string
	if json.Unmarshal(quoted, &decoded) != nil {
		return quoted[1 : len(quoted)-1]
	}
	return []byte(decoded)
}

// String returns a copy of Bytes.
func (v Value) String() string { return string(v.Bytes()) }

// Is reports whether the value is that string.
func (v Value) Is(s string) bool { return string(v.Bytes()) == s }

// Int returns a whole number.
func (v Value) Int() int64 {
	if v.shape() != integer {
		return 0
	}
	return v.node().number
}

// Bool reports whether the value is true.
func (v Value) Bool() bool { return v.shape() == boolean && v.node().number != 0 }

// Time returns a timestamp in UTC, to the second as the API keeps it.
func (v Value) Time() time.Time {
	if v.shape() == instant {
		return time.Unix(v.node().number, 0).UTC()
	}
	t, _ := parseTime(v.Bytes())
	return t.UTC().Truncate(time.Second)
}

// parseTime also takes a space for the T, as YAML libraries write a time back.
func parseTime(text []byte) (t time.Time, ok bool) {
	if len(text) == 0 {
		return t, false
	}
	if bytes.IndexByte(text, ' ') >= 0 {
		text = bytes.Replace(text, []byte(" "), []byte("T"), 1)
	}
	err := t.UnmarshalText(text)
	return t, err == nil
}

// AppendPath appends the way from the root, as in spec.containers[0].image. It
// stops at maxPathBytes, or one huge key would be copied for each value below it.
func (v Value) AppendPath(path []byte) []byte {
	if v.at == 0 || v.node().parent == 0 {
		return path
	}
	n, parent := v.node(), Value{v.tree, v.node().parent}
	path = parent.AppendPath(path)
	key := n.key[:min(len(n.key), maxPathBytes)]
	switch {
	case len(path) >= maxPathBytes:
		return path
	case parent.IsArray():
		return append(strconv.AppendInt(append(path, '['), int64(n.index), 10), ']')
	case bytes.ContainsAny(key, "./ "):
		return append(append(append(path, '['), key...), ']')
	case parent.node().parent != 0:
		path = append(path, '.')
	}
	return append(path, key...)
}
