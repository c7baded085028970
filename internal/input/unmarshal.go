package input

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
)

var (
	knownKeys = json.RejectUnknownMembers(true)
	// fromText reads JSON in which every value is a string.
	fromText = json.JoinOptions(knownKeys, json.StringifyNumbers(true),
		json.WithUnmarshalers(json.JoinUnmarshalers(
			json.UnmarshalFunc(unmarshalInt[int]), json.UnmarshalFunc(unmarshalInt[int64]),
			json.UnmarshalFunc(unmarshalBool), json.UnmarshalFunc(unmarshalTime))))
)

// Unmarshal fills target by its json tags, from YAML and JSON alike. It refuses
// an unknown key. An UnmarshalText method gets its value as it is written.
func (d Document) Unmarshal(target any) error {
	if d.IsJSON() && json.Unmarshal(d.json, target, knownKeys) == nil {
		return nil
	}
	// The target's types say what a value is, so that the tag 1.10 stays "1.10".
	d.node = d.Node()
	err := json.Unmarshal(appendJSON(nil, d.node, appendAsText), target, fromText)
	fault, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	cause := fault.Err
	switch {
	case errors.Is(err, json.ErrUnknownName):
		cause = errors.New("unknown key")
	case fault.JSONKind != '"' && reflect.PointerTo(fault.GoType).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		cause = errors.New("expected one value")
	case cause == nil:
		cause = errors.New("expected " + cmp.Or(shapes[fault.GoType.Kind()], "one value"))
	}
	return d.ErrorAt(cause, slices.Collect(fault.JSONPointer.Tokens())...)
}

var shapes = map[reflect.Kind]string{reflect.Slice: "a list", reflect.Struct: "keys with values", reflect.Map: "keys with values"}

// ErrorAt gives a cause the path and the line of the value that some keys and
// indexes lead to. It returns nil for nil.
func (d Document) ErrorAt(cause error, steps ...string) error {
	if cause == nil {
		return nil
	}
	node, line, path := d.Node(), d.Line, ""
	for _, step := range steps {
		if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode {
			node, line, path = node.Content[i], node.Content[i].Line, path+"["+step+"]"
			continue
		}
		for key, value := range Pairs(node) {
			if key.Value == step {
				node, line, path = value, key.Line, path+"."+step
			}
		}
	}
	return Errorf(d.File, line, "%s: %w", cmp.Or(strings.TrimPrefix(path, "."), "the entry"), cmp.Or(checkTag(node), cause))
}

func appendAsText(b []byte, node *yaml.Node) []byte {
	if node.Tag == "!!null" {
		return append(b, "null"...)
	}
	return appendString(b, node.Value)
}

// unmarshalInt also takes 3.0, as tools that have only floats write it.
func unmarshalInt[Int int | int64](quoted []byte, target *Int) error {
	n, err := strconv.ParseInt(strings.TrimSuffix(strings.Trim(string(quoted), `"`), ".0"), 10, 64)
	if err != nil {
		return fmt.Errorf("%.60s is not a whole number", quoted)
	}
	*target = Int(n)
	return nil
}

func unmarshalBool(quoted []byte, target *bool) error {
	truth, ok := parseBool(strings.Trim(string(quoted), `"`))
	if !ok {
		return fmt.Errorf("%.60s is neither true nor false", quoted)
	}
	*target = truth
	return nil
}

// unmarshalTime also takes a space for the T and a zone with no colon, as YAML libraries write them.
func unmarshalTime(quoted []byte, target *time.Time) (err error) {
	for _, layout := range []string{`"2006-01-02T15:04:05Z07:00"`, `"2006-01-02T15:04:05Z0700"`} {
		if *target, err = time.Parse(layout, strings.Replace(string(quoted), " ", "T", 1)); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%.60s is not a time: write it like 2027-06-30T08:00:00Z", quoted)
}
