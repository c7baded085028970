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

// catch turns a panic with an *Error into the result of an exported method. As in
// text/template, that is how parsing and evaluation end early; no such panic leaves the package.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

// must ends the evaluation on an error, which is an *Error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Evaluator evaluates templates under one budget of work.
type Evaluator struct {
	// Lookup gives a variable's value, or an *Error. One of kind Undefined is caught by `default`.
	Lookup func(name string) (Value, error)
	// Native keeps the type of a template's single value and never converts text, as ansible-core 2.19 does.
	Native bool

	work int
}

// IsTemplate reports whether Ansible would evaluate s.
func IsTemplate(s string) bool { return nextTag(s) >= 0 }

// Render gives the text of a template.
func (e *Evaluator) Render(template string) (_ string, err error) {
	defer catch(&err)
	_, values := e.run(template, false)
	return e.concat(values), nil
}

// Evaluate gives the value of a variable that is defined as template.
func (e *Evaluator) Evaluate(template string) (_ Value, err error) {
	defer catch(&err)
	body, values := e.run(template, true)
	if len(values) == 1 && (e.Native || keepsType(soleExpression(body), values[0])) {
		return values[0], nil
	}
	text := e.concat(values)
	if !e.Native && looksLikePython(text) {
		if v, err := e.python(text); err == nil {
			return v, nil
		}
	}
	return Text(text), nil
}

func (e *Evaluator) run(template string, ofVariable bool) ([]statement, []Value) {
	e.spend(len(template))
	body := parse(template, ofVariable)
	return body, e.execute(body, nil)
}

// Spend charges one step and some bytes to the budget.
func (e *Evaluator) Spend(bytes int) (err error) {
	defer catch(&err)
	e.spend(bytes)
	return nil
}

func (e *Evaluator) spend(bytes int) {
	if e.work += stepCost + bytes; e.work > maxWork {
		panic(Errorf(Limit, "the expansion is larger than the limit of %d MiB", maxWork>>20))
	}
}

func (e *Evaluator) concat(values []Value) string {
	var out strings.Builder
	for _, v := range values {
		if v != (Null{}) {
			out.WriteString(e.text(v))
		}
	}
	return out.String()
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

// looksLikePython recognises the text that Ansible reads back as a list, a dict or a boolean.
func looksLikePython(text string) bool {
	return text == "True" || text == "False" || strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")
}

func (e *Evaluator) python(text string) (_ Value, err error) {
	defer catch(&err)
	return e.eval(parsePython(text)), nil
}
