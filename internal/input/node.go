package input

import (
	"iter"

	"go.yaml.in/yaml/v3"
)

// Pairs yields the keys and values of a mapping, and nothing for any other node.
func Pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if mapping == nil || mapping.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}

// Get follows keys through nested mappings. It returns nil where there is none.
func Get(node *yaml.Node, keys ...string) *yaml.Node {
	for _, wanted := range keys {
		mapping := node
		node = nil
		for key, value := range Pairs(mapping) {
			if key.Value == wanted {
				node = value
				break
			}
		}
	}
	return node
}

// Text returns the scalar that Get finds, as written. It is empty for null and
// for anything but a scalar.
func Text(node *yaml.Node, keys ...string) string {
	if node = Get(node, keys...); node == nil || node.Kind != yaml.ScalarNode || node.Tag == "!!null" {
		return ""
	}
	return node.Value
}

// lastOfEachKey drops every pair whose key comes again later. It also returns
// the first key that is a repeat, or nil.
func lastOfEachKey(pairs []*yaml.Node) (kept []*yaml.Node, repeat *yaml.Node) {
	last := map[string]int{}
	for i := 0; i < len(pairs); i += 2 {
		if _, seen := last[pairs[i].Value]; seen && repeat == nil {
			repeat = pairs[i]
		}
		last[pairs[i].Value] = i
	}
	if repeat == nil {
		return pairs, nil
	}
	for i := 0; i < len(pairs); i += 2 {
		if last[pairs[i].Value] == i {
			kept = append(kept, pairs[i], pairs[i+1])
		}
	}
	return kept, repeat
}
