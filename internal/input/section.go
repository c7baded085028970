package input

import (
	"bytes"
	"errors"
	"iter"
)

// section is the text from one --- to the next.
type section struct {
	text []byte
	line int
}

// sections cuts at each ---. YAML forbids that at the start of a line anywhere
// else, even inside a string, so no parser is needed to find it.
func sections(text []byte) iter.Seq[section] {
	return func(yield func(section) bool) {
		for line := 1; len(text) > 0; {
			end := sectionEnd(text)
			if !yield(section{text: trimDirective(text[:end]), line: line}) {
				return
			}
			text, line = text[end:], line+newlines(text[:end])
		}
	}
}

func sectionEnd(text []byte) int {
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte("\n---"))
		if i < 0 {
			return len(text)
		}
		if at += i + 1; startsWithMarker(text[at:], "---") {
			return at
		}
	}
}

// trimDirective drops a last line that belongs to the next document.
func trimDirective(text []byte) []byte {
	last := 1 + bytes.LastIndexByte(bytes.TrimRight(text, " \n"), '\n')
	if bytes.HasPrefix(text[last:], []byte("%YAML ")) {
		return text[:last]
	}
	return text
}

func startsWithMarker(text []byte, marker string) bool {
	rest, ok := bytes.CutPrefix(text, []byte(marker))
	return ok && (len(rest) == 0 || isSpace(rest[0]))
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// from returns the section less its first n bytes.
func (s section) from(n int) section {
	return section{text: s.text[n:], line: s.line + newlines(s.text[:n])}
}

// content skips the marker, and the blank lines, comments and directives that
// stand before the first value.
func (s section) content() section {
	rest := s.text
	if startsWithMarker(rest, "---") {
		rest = rest[len("---"):]
	}
	for {
		rest = bytes.TrimLeft(rest, " \t\n")
		if !bytes.HasPrefix(rest, []byte("#")) && !bytes.HasPrefix(rest, []byte("//")) && !bytes.HasPrefix(rest, []byte("%YAML ")) {
			return s.from(len(s.text) - len(rest))
		}
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
}

func (s section) startsWithBracket() bool {
	return len(s.text) > 0 && (s.text[0] == '{' || s.text[0] == '[')
}

// maxFlowYAML is the most text that is tried as YAML after failing as JSON.
const maxFlowYAML = 4 * MiB

func (p parser) section(s section) parsed {
	content := s.content()
	if len(content.text) == 0 {
		return parsed{}
	}
	if !content.startsWithBracket() {
		return p.yaml(s)
	}
	asJSON := p.json(content)
	if asJSON.err == nil || errors.Is(asJSON.err, errCutShort) {
		return asJSON
	}
	if asJSON = p.json(section{text: withoutComments(content.text), line: content.line}); asJSON.err == nil {
		return asJSON
	}
	// YAML would accept some mistakes in JSON, such as a missing comma.
	if startsAsJSON(content.text) || int64(len(s.text)) > maxFlowYAML {
		return asJSON
	}
	return p.yaml(s)
}

// startsAsJSON tells {"key" and [{"key" from YAML's {key and [item.
func startsAsJSON(text []byte) bool {
	rest, isObject := bytes.CutPrefix(bytes.TrimLeft(text, "[ \t\n"), []byte("{"))
	return isObject && bytes.HasPrefix(bytes.TrimLeft(rest, " \t\n"), []byte(`"`))
}
