package jinja

// A statement adds what it prints to out.
type statement interface {
	execute(e *Evaluator, out []Value) []Value
}

type (
	// output is {{ value }}, or the text between tags.
	output struct{ value expression }
	// choice is {% if %} with its elif and else branches.
	choice []branch
	branch struct {
		condition expression
		body      []statement
	}
)

type expression interface {
	eval(e *Evaluator) Value
}

type (
	literal     struct{ value Value }
	variable    string
	listLiteral []expression
	dictLiteral [][2]expression
	negation    struct{ operand expression }
	// conditional is an inline if; otherwise may be nil.
	conditional struct{ then, condition, otherwise expression }
	binary      struct {
		operator    string
		left, right expression
	}
	// comparison is a chain such as a < b <= c.
	comparison struct {
		operators []string
		operands  []expression
	}
	// element is target[key], or target.key when dotted.
	element struct {
		target, key expression
		dotted      bool
	}
	filtered struct {
		input expression
		name  string
		args  []argument
	}
	tested     filtered
	methodCall filtered
	// slice is target[from:to]; either end may be nil.
	slice    struct{ target, from, to expression }
	argument struct {
		keyword string
		value   expression
	}
	// refused is valid Jinja that we do not evaluate. It fails only if its value is needed.
	refused string
)
