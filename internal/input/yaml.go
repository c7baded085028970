package input

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

var yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

func (p parser) yaml(s section) (result parsed) {
	if err := p.checkDensity(s); err != nil {
		return parsed{err: err}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(s.text))
	for {
		var root yaml.Node
		err := decoder.Decode(&root)
		if errors.Is(err, io.EOF) {
			return result
		}
		if err != nil {
			// The library often names the line where the faulty block starts.
			parts := yamlMessage.FindStringSubmatch(err.Error())
			line, _ := strconv.Atoi(parts[1])
			return parsed{err: Errorf(p.file, s.line+max(line-1, 0),
				"not valid YAML, on this line or below: %s; indent with plain spaces, and quote a value that starts with a sign such as *", parts[2])}
		}
		r := resolver{parser: p, linesBefore: s.line - 1, budget: aliasBudget(len(s.text)), anchors: map[*yaml.Node]extent{}}
		node, _, err := r.resolve(root.Content[0], 0)
		if err != nil {
			return parsed{err: err}
		}
		if node.Tag != "!!null" {
			result.docs = append(result.docs, Document{File: p.file, Line: node.Line, node: node})
		}
	}
}
