package input

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Checker is a value that can tell whether it is valid once it has been decoded.
type Checker interface{ Check() error }

// Decode fills the struct at target by its json tags, strictly: an unknown key,
// a value of the wrong type, a failed Check, and a key with no value (but for
// text and lists) are errors that name the line and the key. Text is taken as
// written, so that 1.10 stays "1.10", and one text may stand for a list of one.
// It handles structs, slices, pointers, maps by text, text, booleans, whole
// numbers, times and encoding.TextUnmarshaler.
func (d Document) Decode(target any) error {
	return nodeDecoder{file: d.File}.decode(d.Node(), reflect.ValueOf(target).Elem(), "")
}

type nodeDecoder struct{ file string }

// decode fills v. The path, such as rules[0].tags, is for messages.
func (d nodeDecoder) decode(node *yaml.Node, v reflect.Value, path string) error {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	err := d.fill(node, v, path)
	if checker, ok := v.Addr().Interface().(Checker); ok && err == nil {
		err = checker.Check()
	}
	if _, placed := errors.AsType[*Error](err); placed || err == nil {
		return err
	}
	return d.fault(node, path, err)
}

func (d nodeDecoder) fault(node *yaml.Node, path string, err error) error {
	if path != "" {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return &Error{File: d.file, Line: node.Line, Err: err}
}

func (d nodeDecoder) fill(node *yaml.Node, v reflect.Value, path string) error {
	_, isText := v.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := v.Kind(); {
	case node.Tag == "!!null" && (isText || kind != reflect.Slice && kind != reflect.String):
		return errors.New("it has no value: give it one, or remove it")
	case kind == reflect.Slice && !isText:
		return d.list(node, v, path)
	case (kind == reflect.Struct || kind == reflect.Map) && !isText:
		return d.mapping(node, v, path)
	case node.Kind != yaml.ScalarNode:
		return fmt.Errorf("expected one value, not %s", describe(node))
	case strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!"):
		return fmt.Errorf("YAML takes %s for a type: a value that starts with ! needs quotes", node.Tag)
	}
	return setScalar(v, Text(node))
}

func (d nodeDecoder) list(node *yaml.Node, v reflect.Value, path string) error {
	items := node.Content
	switch {
	case node.Kind == yaml.MappingNode:
		return errors.New("expected a list: start each item with a dash")
	case node.Kind == yaml.ScalarNode && node.Tag != "!!null":
		items = []*yaml.Node{node}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.decode(item, v.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func (d nodeDecoder) mapping(node *yaml.Node, v reflect.Value, path string) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("expected keys with values, not %s", describe(node))
	}
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for key, value := range Pairs(node) {
		target, known := member(v, key.Value)
		if !known {
			return d.fault(key, path, unknownKey(key.Value, keysOf(v.Type())))
		}
		if err := d.decode(value, target, strings.TrimPrefix(path+"."+key.Value, ".")); err != nil {
			return err
		}
		if v.Kind() == reflect.Map {
			v.SetMapIndex(reflect.ValueOf(key.Value).Convert(v.Type().Key()), target)
		}
	}
	return nil
}

func setScalar(v reflect.Value, text string) error {
	switch target := v.Addr().Interface().(type) {
	case *time.Time:
		return setTime(target, text)
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	}
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("%q is not a whole number", text)
		}
		v.SetInt(n)
	case v.Kind() == reflect.Bool:
		truth, ok := parseBool(text)
		if !ok {
			return fmt.Errorf("%q is neither true nor false", text)
		}
		v.SetBool(truth)
	default:
		v.SetString(text)
	}
	return nil
}

// setTime also takes a space for the T and a zone with no colon, as some tools write them.
func setTime(target *time.Time, text string) (err error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if *target, err = time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%q is not a time: write it like 2027-06-30T08:00:00Z", text)
}

func describe(node *yaml.Node) string {
	return cmp.Or(map[yaml.Kind]string{yaml.MappingNode: "keys with values", yaml.SequenceNode: "a list"}[node.Kind], fmt.Sprintf("%.60q", node.Value))
}
