package jinja

import (
	"regexp"
	"slices"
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
	namePattern   = regexp.MustCompile(`^\w+`)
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

func lex(template string) []token {
	l := lexer{rest: template}
	for at := nextTag(l.rest); at >= 0; at = nextTag(l.rest) {
		l.text(l.rest[:at], strings.HasPrefix(l.rest[at+2:], "-"))
		l.rest = l.rest[at:]
		l.tag()
	}
	l.text(l.rest, false)
	return l.tokens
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

func (l *lexer) tag() {
	closer := "}}"
	switch start := rawStart.FindString(l.rest); {
	case l.rest[1] == '#':
		l.comment()
		return
	case start != "":
		l.raw(l.rest[len(start):])
		return
	case l.rest[1] == '%':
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
			return
		}
		if l.rest == "" {
			panic(Errorf(Invalid, "the closing %s is missing", closer))
		}
		switch l.rest[0] {
		case '{':
			braces++
		case '}':
			braces--
		}
		l.word()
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

func (l *lexer) comment() {
	body, _, ok := strings.Cut(l.rest[2:], "#}")
	if !ok {
		panic(Errorf(Invalid, "the closing #} is missing"))
	}
	l.rest = l.rest[2+len(strings.TrimSuffix(body, "-")):]
	l.close("#}")
}

func (l *lexer) raw(body string) {
	end := rawEnd.FindStringSubmatchIndex(body)
	if end == nil {
		panic(Errorf(Invalid, "{%% endraw %%} is missing"))
	}
	l.text(body[:end[0]], body[end[2]:end[3]] == "-")
	l.rest = body[end[1]:]
}

// word reads one token of an expression.
func (l *lexer) word() {
	switch c := l.rest[0]; {
	case c == '\'' || c == '"':
		l.quoted(c)
	case c >= '0' && c <= '9':
		pattern := numberPattern
		if n := len(l.tokens); n > 0 && l.tokens[n-1] == (token{operatorToken, "."}) {
			pattern = indexPattern // a.0.1 is two indexes
		}
		l.take(numberToken, len(pattern.FindString(l.rest)))
	case namePattern.MatchString(l.rest):
		l.take(nameToken, len(namePattern.FindString(l.rest)))
	case slices.Contains([]string{"==", "!=", "<=", ">=", "//", "**"}, l.rest[:min(2, len(l.rest))]):
		l.take(operatorToken, 2)
	case strings.IndexByte("+-*/%~|.,:=<>()[]{}", c) >= 0:
		l.take(operatorToken, 1)
	default:
		panic(Errorf(Invalid, "unexpected character %.1q", l.rest))
	}
}

func (l *lexer) quoted(quote byte) {
	for i := 1; i < len(l.rest); i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case quote:
			l.tokens = append(l.tokens, token{stringToken, l.rest[1:i]})
			l.rest = l.rest[i+1:]
			return
		}
	}
	panic(Errorf(Invalid, "the closing %c is missing", quote))
}
