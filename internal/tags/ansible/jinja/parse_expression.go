package jinja

import (
	"strconv"
	"strings"
)

// The functions below follow Jinja's precedence, from the loosest to the tightest.

func (p *parser) expression() expression {
	defer p.restore(p.depth)
	p.deepen()
	x := p.or()
	for p.accept("if") {
		p.deepen()
		c := conditional{then: x, condition: p.or()}
		if p.accept("else") {
			c.otherwise = p.expression()
		}
		x = c
	}
	return x
}

func (p *parser) or() expression  { return p.binary(p.and, "or") }
func (p *parser) and() expression { return p.binary(p.not, "and") }

func (p *parser) not() expression {
	if !p.accept("not") {
		return p.comparison()
	}
	defer p.restore(p.depth)
	p.deepen()
	return negation{p.not()}
}

func (p *parser) comparison() expression {
	c := comparison{operands: []expression{p.sum()}}
	for p.at("==", "!=", "<", "<=", ">", ">=", "in", "not") {
		operator := p.next().text
		if operator == "not" {
			p.expect("in")
			operator = "not in"
		}
		c.operators, c.operands = append(c.operators, operator), append(c.operands, p.sum())
	}
	if len(c.operators) == 0 {
		return c.operands[0]
	}
	return c
}

func (p *parser) sum() expression     { return p.binary(p.concat, "+", "-") }
func (p *parser) concat() expression  { return p.binary(p.product, "~") }
func (p *parser) product() expression { return p.binary(p.filters, "*", "/", "//", "%", "**") }

func (p *parser) binary(operand func() expression, operators ...string) expression {
	defer p.restore(p.depth)
	x := operand()
	for p.at(operators...) {
		operator := p.next().text
		p.deepen()
		x = binary{operator, x, operand()}
	}
	return x
}

func (p *parser) filters() expression {
	defer p.restore(p.depth)
	x := p.signed()
	for p.at("|", "is") {
		isFilter := p.next().text == "|"
		p.deepen()
		if isFilter {
			x = filtered{x, strings.TrimPrefix(p.dottedName(), "ansible.builtin."), p.arguments()}
		} else {
			x = p.test(x)
		}
	}
	return x
}

func (p *parser) test(input expression) expression {
	negated := p.accept("not")
	name := strings.TrimPrefix(p.dottedName(), "ansible.builtin.")
	// A test may take one argument without brackets, as in `x is sameas y`. Jinja takes even `if` for one.
	bare := p.peek(0).kind == stringToken || p.peek(0).kind == numberToken || p.at("[", "{") ||
		p.peek(0).kind == nameToken && !p.at("else", "or", "and")
	x := tested{input: input, name: name}
	if bare {
		x.args = []argument{{value: p.postfix()}}
	} else {
		x.args = p.arguments()
	}
	if negated {
		return negation{x}
	}
	return x
}

func (p *parser) dottedName() string {
	parts := []string{p.name()}
	for p.accept(".") {
		parts = append(parts, p.name())
	}
	return strings.Join(parts, ".")
}

func (p *parser) arguments() (args []argument) {
	if !p.accept("(") {
		return nil
	}
	p.separated(")", func() {
		var keyword string
		if p.peek(1) == (token{operatorToken, "="}) {
			keyword = p.name()
			p.next()
		}
		args = append(args, argument{keyword, p.expression()})
	})
	return args
}

func (p *parser) signed() expression {
	if p.at("-", "+") {
		return binary{p.next().text, literal{Int(0)}, p.postfix()}
	}
	return p.postfix()
}

func (p *parser) postfix() expression {
	defer p.restore(p.depth)
	x := p.primary()
	for p.at(".", "[", "(") {
		p.deepen()
		switch {
		case p.accept("["):
			x = p.subscript(x)
		case !p.accept("."):
			x = callOf(x, p.arguments())
		case p.peek(0).kind == numberToken:
			x = element{target: x, key: p.primary()}
		default:
			x = element{target: x, key: literal{Text(p.name())}, dotted: true}
		}
	}
	return x
}

// callOf refuses all but a method.
func callOf(callee expression, args []argument) expression {
	switch callee := callee.(type) {
	case variable:
		return refused("`" + string(callee) + "()`")
	case element:
		if key, ok := callee.key.(literal); ok {
			return methodCall{callee.target, scalarText(key.value), args}
		}
	}
	return refused("a call")
}

func (p *parser) subscript(target expression) expression {
	optional := func() expression {
		if p.at(":", "]") {
			return nil
		}
		return p.expression()
	}
	var first expression
	if !p.at(":") {
		first = p.expression()
	}
	var x expression = element{target: target, key: first}
	if p.accept(":") {
		x = slice{target: target, from: first, to: optional()}
	}
	if p.accept(":") && optional() != nil {
		x = refused("a slice with a step")
	}
	p.expect("]")
	return x
}

func (p *parser) primary() expression {
	switch t := p.next(); {
	case t.kind == nameToken:
		return named(t.text)
	case t.kind == numberToken:
		return numeral(t.text)
	case t.kind == stringToken:
		return p.text(t.text)
	case t.text == "(":
		return p.parenthesised()
	case t.text == "[":
		return p.list(nil, "]")
	case t.text == "{":
		return p.dict()
	default:
		panic(unexpected(t, "a value"))
	}
}

func named(name string) expression {
	switch name {
	case "true", "True":
		return literal{Bool(true)}
	case "false", "False":
		return literal{Bool(false)}
	case "none", "None":
		return literal{Null{}}
	}
	return variable(name)
}

func numeral(text string) expression {
	digits := strings.ReplaceAll(text, "_", "")
	if strings.ContainsAny(digits, ".eE") {
		if f, err := strconv.ParseFloat(digits, 64); err == nil {
			return literal{Float(f)}
		}
	} else if i, err := strconv.ParseInt(digits, 10, 64); err == nil && (i == 0 || digits[0] != '0') {
		return literal{Int(i)}
	}
	return refused("the number " + text)
}

func (p *parser) text(first string) expression {
	parts := []string{first}
	for p.peek(0).kind == stringToken {
		parts = append(parts, p.next().text)
	}
	s := strings.Join(parts, "")
	escapesQuote := strings.Contains(s, `\'`) || strings.Contains(s, `\"`)
	if escapesQuote || strings.Contains(s, `\`) && !p.keepsBackslashes {
		return refused("a backslash in a quoted string")
	}
	return literal{Text(s)}
}

// parenthesised reads a group, or a tuple, which serves as a list.
func (p *parser) parenthesised() expression {
	if p.accept(")") {
		return listLiteral{}
	}
	x := p.expression()
	if p.accept(",") {
		return p.list(listLiteral{x}, ")")
	}
	p.expect(")")
	return x
}

func (p *parser) list(items listLiteral, closer string) expression {
	p.separated(closer, func() { items = append(items, p.expression()) })
	return items
}

func (p *parser) dict() expression {
	var pairs dictLiteral
	p.separated("}", func() {
		key := p.expression()
		p.expect(":")
		pairs = append(pairs, [2]expression{key, p.expression()})
	})
	return pairs
}
