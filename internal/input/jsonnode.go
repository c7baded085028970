package input

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// jsonNode builds the tree of valid JSON. The YAML parser is slower, and
// refuses some of JSON's escapes.
func jsonNode(text []byte, line int) *yaml.Node {
	b := nodeBuilder{decoder: newDecoder(bytes.NewBuffer(text), true), text: text, line: line}
	return b.value()
}

type nodeBuilder struct {
	decoder  *jsontext.Decoder
	text     []byte
	at, line int
}

// value returns the next value, or nil at a closing bracket.
func (b *nodeBuilder) value() *yaml.Node {
	token, err := b.decoder.ReadToken()
	if err != nil {
		return nil
	}
	end := int(b.decoder.InputOffset())
	b.at, b.line = end, b.line+newlines(b.text[b.at:end])
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: b.line}
	switch token.Kind() {
	case '}', ']':
		return nil
	case '{':
		node.Kind, node.Tag, node.Style = yaml.MappingNode, "!!map", yaml.FlowStyle
		node.Content, _ = lastOfEachKey(b.values())
	case '[':
		node.Kind, node.Tag, node.Style = yaml.SequenceNode, "!!seq", yaml.FlowStyle
		node.Content = b.values()
	case '"':
		node.Value, node.Tag, node.Style = token.String(), "!!str", yaml.DoubleQuotedStyle
	default:
		node.Value = token.String()
		node.Tag = node.ShortTag()
	}
	return node
}

func (b *nodeBuilder) values() (nodes []*yaml.Node) {
	for node := b.value(); node != nil; node = b.value() {
		nodes = append(nodes, node)
	}
	return nodes
}
