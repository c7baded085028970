package jinja

import (
	"slices"
	"strings"
)

type parser struct {
	tokens []token
	depth  int
	// err is the first error. Setting it drops the tokens, which ends every loop.
	err error
}

func parse(template string) ([]statement, error) {
	tokens, err := lex(template)
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens}
	body, stop := p.body()
	if stop != "" {
		p.fail(Errorf(Invalid, "{%% %s %%} has no {%% if %%}", stop))
	}
	return body, p.err
}

// parsePython parses a Python literal: constants, lists and dicts.
func parsePython(text string) (expression, error) {
	tokens, err := lex("{{ " + text + " }}")
	if err != nil {
		return nil, err
	}
	for _, t := range tokens[1 : len(tokens)-1] {
		constant := t.kind == nameToken && slices.Contains([]string{"True", "False", "None"}, t.text)
		punctuation := t.kind == operatorToken && strings.Contains("[]{},:-", t.text)
		if !constant && !punctuation && t.kind != stringToken && t.kind != numberToken {
			return nil, Errorf(Invalid, "%q is not a literal", t.text)
		}
	}
	p := parser{tokens: tokens[1:]}
	x := p.expression()
	p.expect("}}")
	return x, p.err
}

// body parses up to the end, or to the elif, else or endif that it returns.
func (p *parser) body() (body []statement, stop string) {
	for len(p.tokens) > 0 {
		switch t := p.next(); {
		case t.kind == textToken:
			body = append(body, output{literal{Text(t.text)}})
		case t.text == "{{":
			body = append(body, output{p.expression()})
			p.expect("}}")
		default:
			switch keyword := p.name(); keyword {
			case "if":
				body = append(body, p.choice())
			case "elif", "else", "endif":
				return body, keyword
			default:
				p.fail(unsupported("{% " + keyword + " %}"))
			}
		}
	}
	return body, ""
}

func (p *parser) choice() choice {
	defer p.restore(p.depth)
	p.deepen()
	var branches choice
	keyword := "elif"
	for keyword == "elif" || keyword == "else" {
		last := keyword == "else"
		b := branch{condition: literal{Bool(true)}}
		if !last {
			b.condition = p.expression()
		}
		p.expect("%}")
		b.body, keyword = p.body()
		if branches = append(branches, b); last {
			break
		}
	}
	if keyword != "endif" {
		p.fail(Errorf(Invalid, "{%% endif %%} is missing"))
	}
	p.expect("%}")
	return branches
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.tokens = nil
}

func (p *parser) unexpected(t token, wanted string) {
	p.fail(Errorf(Invalid, "expected %s but found %.20q", wanted, t.text))
}

// deepen counts one more level of the tree, whose height bounds the evaluator's stack.
func (p *parser) deepen() {
	if p.depth++; p.depth > maxNesting {
		p.fail(tooDeep())
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

func (p *parser) peek(ahead int) token {
	if ahead >= len(p.tokens) {
		return token{}
	}
	return p.tokens[ahead]
}

func (p *parser) next() token {
	t := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return t
}

// at reports whether the next token is one of these operators, keywords or tags.
func (p *parser) at(words ...string) bool {
	t := p.peek(0)
	return t.kind != stringToken && t.kind != textToken && slices.Contains(words, t.text)
}

func (p *parser) accept(word string) bool {
	ok := p.at(word)
	if ok {
		p.next()
	}
	return ok
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.unexpected(p.peek(0), word)
	}
}

func (p *parser) name() string {
	t := p.next()
	if t.kind != nameToken {
		p.unexpected(t, "a name")
	}
	return t.text
}

// separated calls item for each element of a list that ends with closer.
func (p *parser) separated(closer string, item func()) {
	for p.err == nil && !p.accept(closer) {
		item()
		if !p.at(closer) {
			p.expect(",")
		}
	}
}
