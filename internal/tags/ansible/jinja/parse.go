package jinja

import (
	"slices"
	"strings"
)

type parser struct {
	tokens []token
	depth  int
	// Ansible takes a backslash literally, but only inside the {{ }} of a variable.
	ofVariable, keepsBackslashes bool
}

func parse(template string, ofVariable bool) []statement {
	p := parser{tokens: lex(template), ofVariable: ofVariable}
	body, stop := p.body()
	if stop != "" {
		panic(Errorf(Invalid, "{%% %s %%} has no {%% if %%}", stop))
	}
	return body
}

// parsePython parses a Python literal: constants, lists and dicts.
func parsePython(text string) expression {
	tokens := lex("{{ " + text + " }}")
	for _, t := range tokens[1 : len(tokens)-1] {
		constant := t.kind == nameToken && slices.Contains([]string{"True", "False", "None"}, t.text)
		punctuation := t.kind == operatorToken && strings.Contains("[]{},:-", t.text)
		if !constant && !punctuation && t.kind != stringToken && t.kind != numberToken {
			panic(Errorf(Invalid, "%q is not a literal", t.text))
		}
	}
	p := parser{tokens: tokens[1:]}
	x := p.expression()
	p.expect("}}")
	return x
}

// body parses up to the end, or to the elif, else or endif that it returns.
func (p *parser) body() (body []statement, stop string) {
	for len(p.tokens) > 0 {
		switch t := p.next(); {
		case t.kind == textToken:
			body = append(body, output{literal{Text(t.text)}})
		case t.text == "{{":
			p.keepsBackslashes = p.ofVariable
			body = append(body, output{p.expression()})
			p.keepsBackslashes = false
			p.expect("}}")
		default:
			switch keyword := p.name(); keyword {
			case "if":
				body = append(body, p.choice())
			case "elif", "else", "endif":
				return body, keyword
			default:
				panic(unsupported("{% " + keyword + " %}"))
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
		branches = append(branches, b)
		if last {
			break
		}
	}
	if keyword != "endif" {
		panic(Errorf(Invalid, "{%% endif %%} is missing"))
	}
	p.expect("%}")
	return branches
}

func unexpected(t token, wanted string) *Error {
	return Errorf(Invalid, "expected %s but found %.20q", wanted, t.text)
}

// deepen counts one more level of the tree, whose height bounds the evaluator's stack.
func (p *parser) deepen() {
	if p.depth++; p.depth > maxNesting {
		panic(tooDeep())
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
		panic(unexpected(p.peek(0), word))
	}
}

func (p *parser) name() string {
	t := p.next()
	if t.kind != nameToken {
		panic(unexpected(t, "a name"))
	}
	return t.text
}

// separated calls item for each element of a list that ends with closer.
func (p *parser) separated(closer string, item func()) {
	for !p.accept(closer) {
		item()
		if !p.at(closer) {
			p.expect(",")
		}
	}
}
