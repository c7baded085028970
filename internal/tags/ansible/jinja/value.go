package jinja

import (
	"math"
	"strconv"
	"strings"
)

// Value is one of the types below.
type Value interface{ typeName() string }

type (
	// Text is a string.
	Text string
	// Int is a whole number.
	Int int64
	// Float is a number with a fraction.
	Float float64
	// Bool is True or False.
	Bool bool
	// Null is None.
	Null struct{}
	// Opaque is a value that can be printed and not computed with, such as a date.
	Opaque string
	// List is a sequence.
	List struct{ Items []*Lazy }
	// Dict is a mapping, in the order in which its keys were first set.
	Dict struct {
		keys   []Value
		values map[Value]*Lazy
	}
	// undefined stands for a missing name until something needs its value.
	undefined struct {
		cause *Error
		// lenient marks an inline `if` without `else`, which prints as nothing.
		lenient bool
	}
)

func (Text) typeName() string      { return "text" }
func (Int) typeName() string       { return "a number" }
func (Float) typeName() string     { return "a number" }
func (Bool) typeName() string      { return "a boolean" }
func (Null) typeName() string      { return "null" }
func (Opaque) typeName() string    { return "a date or a huge number" }
func (*List) typeName() string     { return "a list" }
func (*Dict) typeName() string     { return "a dict" }
func (undefined) typeName() string { return "undefined" }

// Lazy is an element that is computed when it is first read.
type Lazy struct {
	compute func() (Value, error)
	value   Value
	err     error
}

// Defer makes an element that calls compute when it is read.
func Defer(compute func() (Value, error)) *Lazy { return &Lazy{compute: compute} }

// Get computes the element, once. A compute function that can reach its own element must detect that.
func (l *Lazy) Get() (Value, error) {
	if l.value == nil && l.err == nil {
		l.value, l.err = l.compute()
	}
	return l.value, l.err
}

// Set adds or replaces an entry.
func (d *Dict) Set(key Value, value *Lazy) {
	if d.values == nil {
		d.values = map[Value]*Lazy{}
	}
	if d.get(key) == nil {
		d.keys = append(d.keys, key)
	}
	d.values[hashKey(key)] = value
}

func (d *Dict) get(key Value) *Lazy { return d.values[hashKey(key)] }

// hashKey makes 1, 1.0 and True one key, as they are in Python.
func hashKey(v Value) Value {
	if i, ok := whole(v); ok {
		return Int(i)
	}
	if f, ok := v.(Float); ok && float64(f) == math.Trunc(float64(f)) && math.Abs(float64(f)) < 1<<63 {
		return Int(f)
	}
	return v
}

func whole(v Value) (int64, bool) {
	switch v := v.(type) {
	case Int:
		return int64(v), true
	case Bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

func number(v Value) (float64, bool) {
	if f, ok := v.(Float); ok {
		return float64(f), true
	}
	i, ok := whole(v)
	return float64(i), ok
}

func truthy(v Value) bool {
	switch v := v.(type) {
	case Text:
		return v != ""
	case *List:
		return len(v.Items) > 0
	case *Dict:
		return len(v.keys) > 0
	case Opaque:
		return true
	}
	n, _ := number(v)
	return n != 0
}

// scalarText is Python's str of anything but a container.
func scalarText(v Value) string {
	switch v := v.(type) {
	case Text:
		return string(v)
	case Opaque:
		return string(v)
	case Int:
		return strconv.FormatInt(int64(v), 10)
	case Float:
		return floatText(float64(v))
	case Bool:
		if v {
			return "True"
		}
		return "False"
	case Null:
		return "None"
	}
	return ""
}

func floatText(f float64) string {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+"))
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
