package jinja

import (
	"regexp"
	"strings"
)

type tokenKind int

const (
	endToken tokenKind = iota
	textToken
	// tagToken is one of {{ }} {% %}.
	tagToken
	nameToken
	numberToken
	stringToken
	operatorToken
)

type token struct {
	kind tokenKind
	text string
}

const whitespace = " \t\r\n"

var (
	numberPattern = regexp.MustCompile(`^\d+(_\d+)*(\.\d+(_\d+)*)?([eE][-+]?\d+)?`)
	indexPattern  = regexp.MustCompile(`^\d+`)
	rawStart      = regexp.MustCompile(`^\{%[-+]?\s*raw\s*(-%\}\s*|%\})`)
	rawEnd        = regexp.MustCompile(`\{%([-+]?)\s*endraw\s*(-%\}\s*|\+%\}|%\}\n?)`)
)

type lexer struct {
	rest   string
	tokens []token
}

func nextTag(s string) int {
	for i := 0; i+1 < len(s); i++ {
		if s[i] == '{' && strings.IndexByte("{%#", s[i+1]) >= 0 {
			return i
		}
	}
	return -1
}

func lex(template string) ([]token, error) {
	l := lexer{rest: template}
	for at := nextTag(l.rest); at >= 0; at = nextTag(l.rest) {
		l.text(l.rest[:at], strings.HasPrefix(l.rest[at+2:], "-"))
		l.rest = l.rest[at:]
		if err := l.tag(); err != nil {
			return nil, err
		}
	}
	l.text(l.rest, false)
	return l.tokens, nil
}

func (l *lexer) text(s string, trim bool) {
	if trim {
		s = strings.TrimRight(s, whitespace)
	}
	if s != "" {
		l.tokens = append(l.tokens, token{textToken, s})
	}
}

func (l *lexer) take(kind tokenKind, length int) {
	l.tokens = append(l.tokens, token{kind, l.rest[:length]})
	l.rest = l.rest[length:]
}

func (l *lexer) tag() error {
	if l.rest[1] == '#' {
		return l.comment()
	}
	closer := "}}"
	if l.rest[1] == '%' {
		if start := rawStart.FindString(l.rest); start != "" {
			return l.raw(l.rest[len(start):])
		}
		closer = "%}"
	}
	l.take(tagToken, 2)
	if strings.HasPrefix(l.rest, "-") || strings.HasPrefix(l.rest, "+") {
		l.rest = l.rest[1:]
	}
	// Inside a dict literal, }} closes dicts and not the tag.
	for braces := 0; ; {
		l.rest = strings.TrimLeft(l.rest, whitespace)
		if braces == 0 && l.close(closer) {
			l.tokens = append(l.tokens, token{tagToken, closer})
			return nil
		}
		if l.rest == "" {
			return Errorf(Invalid, "the closing %s is missing", closer)
		}
		switch l.rest[0] {
		case '{':
			braces++
		case '}':
			braces--
		}
		if err := l.word(); err != nil {
			return err
		}
	}
}

// close skips the end of a tag. Ansible sets trim_blocks, so a block or a comment takes its newline along.
func (l *lexer) close(closer string) bool {
	if rest, ok := strings.CutPrefix(l.rest, "-"+closer); ok {
		l.rest = strings.TrimLeft(rest, whitespace)
		return true
	}
	rest, ok := strings.CutPrefix(l.rest, closer)
	if ok && closer != "}}" {
		rest = strings.TrimPrefix(rest, "\n")
	}
	l.rest = rest
	return ok
}

func (l *lexer) comment() error {
	body, _, ok := strings.Cut(l.rest[2:], "#}")
	if !ok {
		return Errorf(Invalid, "the closing #} is missing")
	}
	l.rest = l.rest[2+len(strings.TrimSuffix(body, "-")):]
	l.close("#}")
	return nil
}

func (l *lexer) raw(body string) error {
	end := rawEnd.FindStringSubmatchIndex(body)
	if end == nil {
		return Errorf(Invalid, "{%% endraw %%} is missing")
	}
	l.text(body[:end[0]], body[end[2]:end[3]] == "-")
	l.rest = body[end[1]:]
	return nil
}

// word reads one token of an expression.
func (l *lexer) word() error {
	switch c := l.rest[0]; {
	case c == '\'' || c == '"':
		return l.quoted(c)
	case c >= '0' && c <= '9':
		pattern := numberPattern
		if n := len(l.tokens); n > 0 && l.tokens[n-1] == (token{operatorToken, "."}) {
			pattern = indexPattern // a.0.1 is two indexes
		}
		l.take(numberToken, len(pattern.FindString(l.rest)))
	case isNameByte(c):
		n := 1
		for n < len(l.rest) && isNameByte(l.rest[n]) {
			n++
		}
		l.take(nameToken, n)
	case isLongOperator(l.rest[:min(2, len(l.rest))]):
		l.take(operatorToken, 2)
	case strings.IndexByte("+-*/%~|.,:=<>()[]{}", c) >= 0:
		l.take(operatorToken, 1)
	default:
		return Errorf(Invalid, "unexpected character %.1q", l.rest)
	}
	return nil
}

func (l *lexer) quoted(quote byte) error {
	for i := 1; i < len(l.rest); i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case quote:
			l.tokens = append(l.tokens, token{stringToken, l.rest[1:i]})
			l.rest = l.rest[i+1:]
			return nil
		}
	}
	return Errorf(Invalid, "the closing %c is missing", quote)
}

func isNameByte(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
}

func isLongOperator(s string) bool {
	switch s {
	case "==", "!=", "<=", ">=", "//", "**":
		return true
	}
	return false
}
