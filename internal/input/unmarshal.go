package input

import (
	"cmp"
	"errors"
	"fmt"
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

// Unmarshal fills target by its json tags, from a document that we wrote, and
// that may have been edited or converted since. It refuses an unknown key.
func (d Document) Unmarshal(target any) error {
	if d.IsJSON() && json.Unmarshal(d.json, target, knownKeys) == nil {
		return nil
	}
	// The target's types say what a value is, so that the tag 1.10 stays "1.10".
	node := d.Node()
	err := json.Unmarshal(appendJSON(nil, node, appendAsText), target, fromText)
	fault, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	for token := range fault.JSONPointer.Tokens() {
		if i, err := strconv.Atoi(token); err == nil && node.Kind == yaml.SequenceNode {
			node = node.Content[i]
		} else if child := Get(node, token); child != nil {
			node = child
		}
	}
	path := cmp.Or(strings.TrimPrefix(string(fault.JSONPointer), "/"), "the entry")
	switch {
	case fault.Err == nil:
		return Errorf(d.File, node.Line, "%s: expected a %s", path, fault.GoType.Kind())
	case errors.Is(err, json.ErrUnknownName):
		return Errorf(d.File, node.Line, "%s: unknown key", path)
	}
	return Errorf(d.File, node.Line, "%s: %w", path, fault.Err)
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
