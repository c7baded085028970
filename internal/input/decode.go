package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Decode is Unmarshal for what a person wrote. It also refuses a key or an item
// with no value, but for the given keys: an empty "tags:" would match every tag.
func (d Document) Decode(target any, mayBeEmpty ...string) error {
	return cmp.Or(d.Unmarshal(target), d.checkValue(d.Node(), "the document", mayBeEmpty))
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
