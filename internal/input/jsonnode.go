package input

import "go.yaml.in/yaml/v3"

// node builds the tree of the next value, or returns nil at a closing bracket.
// The YAML parser is slower, and refuses some of JSON's escapes.
func (r *jsonReader) node() *yaml.Node {
	token := r.token()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch kind := token.Kind(); {
	case r.err != nil, kind == '}', kind == ']':
		return nil
	case kind == '{':
		node.Kind, node.Tag, node.Style = yaml.MappingNode, "!!map", yaml.FlowStyle
		node.Content, _ = lastOfEachKey(r.nodes())
	case kind == '[':
		node.Kind, node.Tag, node.Style = yaml.SequenceNode, "!!seq", yaml.FlowStyle
		node.Content = r.nodes()
	case kind == '"':
		node.Value, node.Tag, node.Style = token.String(), "!!str", yaml.DoubleQuotedStyle
	default:
		node.Value = token.String()
		node.Tag = node.ShortTag()
	}
	return node
}

func (r *jsonReader) nodes() (nodes []*yaml.Node) {
	for node := r.node(); node != nil; node = r.node() {
		nodes = append(nodes, node)
	}
	return nodes
}
