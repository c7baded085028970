// Package jinja evaluates the part of Jinja that image variables are written in, as Ansible does.
//
// It is lazy: a name, an element or a branch is evaluated only when the result depends on it.
// It can call nothing, so a template runs no command and reads no file. Whatever it does not
// know is an error that names the construct.
package jinja

import (
	"fmt"
	"strings"
)

const (
	// maxNesting limits how deep expressions, blocks and containers nest.
	maxNesting = 100
	// maxWork limits the bytes of text that one Evaluator reads and makes. Each step counts as stepCost bytes.
	maxWork  = 4 << 20
	stepCost = 32
)

// Kind says why a template has no value.
type Kind string

// The kinds of Error.
const (
	Undefined   Kind = "undefined"
	Loop        Kind = "loop"
	Unsupported Kind = "unsupported"
	Invalid     Kind = "invalid"
	Limit       Kind = "limit"
)

// Error is the only kind of error that this package makes.
type Error struct {
	Kind    Kind
	Message string
	// Where is left for the caller, who knows the template's file.
	Where string
}

func (e *Error) Error() string {
	if e.Where == "" {
		return e.Message
	}
	return e.Message + ", in " + e.Where
}

// Errorf makes an Error.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func unsupported(construct string) *Error {
	return Errorf(Unsupported, "%s is not supported", construct)
}

func tooDeep() *Error {
	return Errorf(Limit, "the nesting is deeper than the limit of %d", maxNesting)
}

// Evaluator evaluates templates under one budget of work.
type Evaluator struct {
	// Lookup gives a variable's value. An Error of kind Undefined is one that `default` catches.
	Lookup func(name string) (Value, error)
	// Native keeps the type of a template's single value and never converts text, as ansible-core 2.19 does.
	Native bool

	work int
}

// IsTemplate reports whether Ansible would evaluate s.
func IsTemplate(s string) bool { return nextTag(s) >= 0 }

// Render gives the text of a template.
func (e *Evaluator) Render(template string) (string, error) {
	_, values, err := e.run(template)
	if err != nil {
		return "", err
	}
	return e.concat(values)
}

// Evaluate gives the value of a variable that is defined as template.
func (e *Evaluator) Evaluate(template string) (Value, error) {
	body, values, err := e.run(template)
	if err != nil {
		return nil, err
	}
	only := soleExpression(body)
	if len(values) == 1 && (e.Native || keepsType(only, values[0])) {
		return values[0], nil
	}
	text, err := e.concat(values)
	if err != nil || e.Native {
		return Text(text), err
	}
	return e.convertBack(text), nil
}

func (e *Evaluator) run(template string) ([]statement, []Value, error) {
	if err := e.Spend(len(template)); err != nil {
		return nil, nil, err
	}
	body, err := parse(template)
	if err != nil {
		return nil, nil, err
	}
	values, err := e.execute(body, nil)
	return body, values, err
}

// Spend charges one step and some bytes to the budget.
func (e *Evaluator) Spend(bytes int) error {
	if e.work += stepCost + bytes; e.work > maxWork {
		return Errorf(Limit, "the expansion is larger than the limit of %d MiB", maxWork>>20)
	}
	return nil
}

func (e *Evaluator) concat(values []Value) (string, error) {
	var out strings.Builder
	for _, v := range values {
		if v == (Null{}) {
			continue
		}
		s, err := e.Text(v)
		if err != nil {
			return "", err
		}
		out.WriteString(s)
	}
	return out.String(), nil
}

func soleExpression(body []statement) expression {
	if len(body) == 1 {
		if out, ok := body[0].(output); ok {
			return out.value
		}
	}
	return nil
}

// keepsType reports whether a template's single value escapes the round trip through text.
func keepsType(only expression, v Value) bool {
	switch v.(type) {
	case *List, *Dict:
		return true
	case Text:
		f, ok := only.(filtered)
		return ok && f.name == "string"
	}
	_, lone := only.(variable)
	return lone
}

// convertBack reads text that looks like a Python list, dict or boolean.
func (e *Evaluator) convertBack(text string) Value {
	if text != "True" && text != "False" && !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
		return Text(text)
	}
	if x, err := parsePython(text); err == nil {
		if v, err := e.eval(x); err == nil {
			return v
		}
	}
	return Text(text)
}
