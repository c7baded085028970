package ansible

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
)

const extraFlag = "-e"

// extraLayer reads one -e as ansible-playbook does: @FILE, a JSON or YAML object, or KEY=VALUE pairs.
func (l *loader) extraLayer(arg string) (layer, error) {
	if name, ok := strings.CutPrefix(arg, "@"); ok {
		return l.varsLayer(&Source{Path: name})
	}
	extra, flag := layer{}, &origin{name: extraFlag}
	if strings.HasPrefix(arg, "{") {
		return extra, extra.load(&input.File{Name: extraFlag, Text: []byte(arg)}, flag)
	}
	words, balanced := splitWords(arg)
	if !balanced || len(words) == 0 {
		return nil, fmt.Errorf("-e %q: expected KEY=VALUE, with every quote and brace closed", arg)
	}
	for _, word := range words {
		name, value, ok := strings.Cut(word, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("-e %q: expected KEY=VALUE, @FILE or a JSON object; quote a value that has spaces", arg)
		}
		// The value of a pair is always text.
		extra.add(definition{name: name, file: flag, node: &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.SingleQuotedStyle, Value: unquote(value)}})
	}
	return extra, nil
}

// splitWords splits at the spaces outside quotes and braces.
func splitWords(s string) (words []string, balanced bool) {
	var quote rune
	braces := 0
	words = strings.FieldsFunc(s, func(c rune) bool {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			braces++
		case c == '}':
			braces--
		}
		return quote == 0 && braces == 0 && (c == ' ' || c == '\n')
	})
	return words, quote == 0 && braces == 0
}

func unquote(s string) string {
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : len(s)-1]
	}
	return s
}
