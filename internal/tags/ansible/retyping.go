package ansible

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/tags/ansible/jinja"
)

// retyping is an unquoted scalar that YAML 1.1 prints otherwise than it was written.
type retyping struct {
	variable, source string
	written, read    string
}

func (r *resolver) noteRetyping(owner *read, node *yaml.Node, v jinja.Value) {
	switch v.(type) {
	case jinja.Int, jinja.Float, jinja.Bool, jinja.Opaque:
		if text := jinja.Peek(v); text != node.Value {
			r.retyped = append(r.retyped, retyping{owner.name, owner.file.at(node.Line), node.Value, text})
		}
	}
}

// retypingWarnings tells of the retyped scalars that show in the reference's tag.
func (r *resolver) retypingWarnings(reference string) (warnings []string) {
	suspects := r.retyped
	for _, rd := range r.reads {
		for _, t := range rd.file.retyped {
			if shows(t.read, written(rd.node)) {
				suspects = append(suspects, t)
			}
		}
	}
	_, tag, _ := strings.Cut(reference[strings.LastIndexByte(reference, '/')+1:], ":")
	for _, t := range suspects {
		if shows(t.read, tag) {
			warnings = append(warnings, fmt.Sprintf("%s: YAML reads the unquoted %s of %s as %s, which changes a tag: put it in quotes",
				t.source, t.written, t.variable, t.read))
		}
	}
	return warnings
}

// shows looks for part in text, past the case and the punctuation that filters may have changed.
func shows(part, text string) bool {
	bare := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	return strings.Contains(strings.Map(bare, text), strings.Map(bare, part))
}
