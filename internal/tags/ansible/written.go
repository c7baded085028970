package ansible

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxShown limits the bytes of one raw text or value in a chain.
const maxShown = 1000

func abridge(s string) string {
	if len(s) <= maxShown {
		return s
	}
	return strings.ToValidUTF8(s[:maxShown], "") + "…"
}

// written shows a value as its file has it, on one line if it is a container.
func written(node *yaml.Node) string {
	var out strings.Builder
	write(&out, node)
	return abridge(out.String())
}

func write(out *strings.Builder, node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		out.WriteString(node.Value)
		return
	}
	brackets := "[]"
	if node.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		switch {
		case out.Len() > maxShown:
			return
		case node.Kind == yaml.MappingNode && i%2 == 1:
			out.WriteString(": ")
		case i > 0:
			out.WriteString(", ")
		}
		write(out, child)
	}
	out.WriteByte(brackets[1])
}
