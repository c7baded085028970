package input

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Decode fills target by its yaml tags, from the only document of a file that
// a person wrote. It refuses an unknown key, and what CheckValues refuses.
func (d Document) Decode(target any, mayBeEmpty ...string) error {
	source := d.source
	if d.IsJSON() {
		source = section{text: withYAMLEscapes(d.json), line: d.Line}
	}
	// The blank lines make the library's line numbers those of the file.
	decoder := yaml.NewDecoder(bytes.NewReader(append(bytes.Repeat([]byte("\n"), source.line-1), source.text...)))
	decoder.KnownFields(true)
	err := decoder.Decode(target)
	if err == nil {
		return d.CheckValues(mayBeEmpty...)
	}
	message := err.Error()
	if all, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = all.Errors[0]
	}
	line, cause := splitLine(message)
	return Errorf(d.File, line, "%s", cause)
}

// DecodeText is the body of an UnmarshalYAML for a type that is one value. It
// hands parse the value as it is written, so that 1.10 stays "1.10".
func DecodeText(node *yaml.Node, parse func(text string) error) error {
	var text string
	if err := node.Decode(&text); err != nil {
		return err
	}
	err := checkTag(node)
	if err == nil {
		err = parse(text)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}

// CheckValues refuses a key or an item with no value, but for the given keys.
// A decoder would pass over it, and an empty "tags:" would match every tag.
func (d Document) CheckValues(mayBeEmpty ...string) error {
	return d.checkValue(d.Node(), "the document", mayBeEmpty)
}

func (d Document) checkValue(node *yaml.Node, name string, mayBeEmpty []string) error {
	if node.Tag == "!!null" && !slices.Contains(mayBeEmpty, name) {
		return Errorf(d.File, node.Line, "%s has no value: give it one", name)
	}
	if err := checkTag(node); err != nil {
		return &Error{File: d.File, Line: node.Line, Err: err}
	}
	for key, child := range (Document{node: node}).children() {
		if node.Kind == yaml.SequenceNode {
			key = "an item of " + name
		}
		if err := d.checkValue(child.node, key, mayBeEmpty); err != nil {
			return err
		}
	}
	return nil
}

func checkTag(node *yaml.Node) error {
	if strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
		return fmt.Errorf("YAML takes %s for a type: a value that starts with ! needs quotes", node.Tag)
	}
	return nil
}
