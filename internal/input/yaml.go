package input

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"sort"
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
		if errors.Is(err, io.EOF) {
			return result
		}
		if err != nil {
			return parsed{err: p.yamlError(s, err)}
		}
		r := resolver{parser: p, linesBefore: s.line - 1, budget: aliasBudget(len(s.text))}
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
	if int64(len(s.text)) <= MiB {
		line = faultyLine(s.text, err)
	}
	cause := parts[2]
	switch {
	case strings.Contains(cause, "cannot start any token"), strings.Contains(cause, "tab character"):
		cause += "; indent with spaces, and quote a value that starts with a sign such as @ or %"
	case strings.Contains(cause, "alphabetic or numeric"), strings.Contains(cause, "unknown anchor"):
		cause += "; quote a value that starts with * or &"
	case strings.Contains(cause, "expected key"), strings.Contains(cause, "expected '-'"), strings.Contains(cause, "not allowed in this context"):
		cause += "; check the indentation and the quotes"
	}
	return Errorf(p.file, s.line+max(line-1, 0), "not valid YAML: %s", cause)
}

// faultyLine returns the fewest lines of text that give the same error. The
// parser itself names the start of the block around a fault, or no line at all.
func faultyLine(text []byte, fault error) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		decoder := yaml.NewDecoder(bytes.NewReader(text[:ends[i]]))
		for {
			if err := decoder.Decode(new(yaml.Node)); err != nil {
				return err.Error() == fault.Error()
			}
		}
	})
}
