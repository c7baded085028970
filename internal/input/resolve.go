package input

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

const (
	maxDepth = 1000
	// nodeBytes is what a node weighs besides its text.
	nodeBytes = 8
)

// aliasBudget is how much aliases may add to a document of that size.
func aliasBudget(size int) int { return 64<<10 + 100*min(size, 1<<20) }

// resolver turns a parsed tree into one that is plain to walk: no aliases, no
// merge keys, each key once, and the lines of the file.
type resolver struct {
	parser
	linesBefore int
	budget      int
	// anchors holds each anchored node that has been finished.
	anchors map[*yaml.Node]extent
}

// extent is how large a node is with its aliases written out.
type extent struct{ bytes, depth int }

func (r *resolver) resolve(node *yaml.Node, depth int) (*yaml.Node, extent, error) {
	node.Line += r.linesBefore
	if node.Kind == yaml.AliasNode {
		return r.alias(node, depth)
	}
	if depth > maxDepth {
		return nil, extent{}, r.tooDeep(node)
	}
	whole := extent{bytes: nodeBytes + len(node.Value)}
	for i, child := range node.Content {
		resolved, part, err := r.resolve(child, depth+1)
		if err != nil {
			return nil, extent{}, err
		}
		node.Content[i] = resolved
		whole = extent{bytes: whole.bytes + part.bytes, depth: max(whole.depth, part.depth+1)}
	}
	if key := secondObject(node, depth); key != nil && r.SplitLists {
		return nil, extent{}, Errorf(r.file, key.Line, "a second %q: two outputs seem to be joined, so put a line with --- between them", key.Value)
	}
	if node.Kind == yaml.MappingNode {
		if err := r.mapping(node); err != nil {
			return nil, extent{}, err
		}
	}
	if node.Anchor != "" {
		r.anchors[node] = whole
	}
	return node, whole, nil
}

func (r *resolver) alias(node *yaml.Node, depth int) (*yaml.Node, extent, error) {
	size, finished := r.anchors[node.Alias]
	r.budget -= size.bytes
	switch {
	case !finished:
		return nil, size, Errorf(r.file, node.Line, "the alias *%s is inside the value that it names", node.Value)
	case r.budget < 0:
		return nil, size, Errorf(r.file, node.Line, "aliases make the document too large once they are written out: use fewer")
	case depth+size.depth > maxDepth:
		return nil, size, r.tooDeep(node)
	}
	return node.Alias, size, nil
}

func (r *resolver) tooDeep(node *yaml.Node) error {
	return Errorf(r.file, node.Line, "nested more than %d levels deep", maxDepth)
}

// mapping checks the keys, and puts the pairs of merged mappings before its own.
func (r *resolver) mapping(node *yaml.Node) error {
	var merged []*yaml.Node
	own := node.Content[:0]
	for key, value := range Pairs(node) {
		switch {
		case key.Kind != yaml.ScalarNode:
			return Errorf(r.file, key.Line, "a key must be plain text: quote a value that starts with {{, or render the template first")
		case key.Tag != "!!merge":
			own = append(own, key, value)
			continue
		}
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		// Of several merged mappings the first wins, so it goes last.
		for i := len(sources) - 1; i >= 0; i-- {
			if sources[i].Kind != yaml.MappingNode {
				return Errorf(r.file, key.Line, "<< can merge only mappings")
			}
			merged = append(merged, sources[i].Content...)
		}
	}
	own, repeat := lastOfEachKey(own)
	if repeat != nil && !r.AllowDuplicateKeys {
		return &Error{File: r.file, Line: repeat.Line, Err: duplicateKey(repeat.Value)}
	}
	if merged != nil {
		own, _ = lastOfEachKey(append(merged, own...))
	}
	node.Content = own
	return nil
}

// secondObject finds Kubernetes objects that were appended to one file with no
// --- between them. Were their duplicate keys allowed, only the last would count.
func secondObject(node *yaml.Node, depth int) *yaml.Node {
	if depth > 0 {
		return nil
	}
	seen := map[string]int{}
	for key := range Pairs(node) {
		seen[key.Value]++
		if seen["items"] > 1 || seen["kind"] > 1 && seen["metadata"] > 1 {
			return key
		}
	}
	return nil
}

func duplicateKey(key string) error {
	return fmt.Errorf("duplicate key %q: remove one of the two, or put --- between two documents", key)
}
