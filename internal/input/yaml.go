package input

import (
	"bytes"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

func (p parser) yaml(s section) (result parsed) {
	decoder := yaml.NewDecoder(bytes.NewReader(s.text))
	for {
		var root yaml.Node
		err := decoder.Decode(&root)
		if err == io.EOF {
			return result
		}
		if err != nil {
			return parsed{err: p.yamlError(s, err)}
		}
		r := resolver{parser: p, linesBefore: s.line - 1, budget: maxAliasedBytes + aliasedBytesPerByte*len(s.text)}
		node, _, err := r.resolve(root.Content[0], 0)
		if err != nil {
			return parsed{err: err}
		}
		if node.Tag != "!!null" {
			result.docs = append(result.docs, Document{File: p.file, Line: node.Line, node: node})
		}
	}
}

func (p parser) yamlError(s section, err error) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	cause := parts[2]
	if strings.Contains(cause, "cannot start any token") || strings.Contains(cause, "tab character") {
		cause += "; indent with spaces, and quote a value that starts with a sign such as @ or %"
	}
	return Errorf(p.file, s.line+max(line-1, 0), "not valid YAML: %s", cause)
}
