package input

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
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
	return Errorf(p.file, s.line+max(line-1, 0), "not valid YAML: %s%s", parts[2], advice(parts[2], s.text))
}

// advice names the slip that usually lies behind one of the parser's messages.
func advice(cause string, text []byte) string {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(cause, phrase) })
	}
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")):
		return "; remove the ``` lines that were copied with it"
	case bytes.Contains(text, []byte(":\u00a0")), bytes.Contains(text, []byte("\n\u00a0")):
		return "; it has no-break spaces, as text from a web page does: replace them with plain ones"
	case says("cannot start any token", "tab character"):
		return "; indent with spaces, and quote a value that starts with a sign such as @ or %"
	case says("alphabetic or numeric", "unknown anchor"):
		return "; quote a value that starts with * or &"
	case says("expected key", "expected '-'", "not allowed in this context"):
		return "; check the indentation and the quotes"
	}
	return ""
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
