package input

import (
	"bytes"
	"regexp"
	"slices"
)

// batchBytes is how much of a long YAML list is parsed at once. A tree takes
// some twenty times the memory of its text.
const batchBytes = 64 << 10

// batch is some whole items of the block sequence under a top-level key.
type batch struct {
	section
	key string
}

// cutLists takes the block sequences under the given top-level keys out of a
// long section, by their indentation alone. What is left has the same lines,
// with those lists empty. It cuts nothing where an alias could span the pieces.
func (s section) cutLists(keys ...string) (rest section, batches []batch) {
	if len(s.text) < 4*batchBytes || s.content().startsWithBracket() || hasAlias(s.text) {
		return s, nil
	}
	rest.line = s.line
	for len(s.text) > 0 {
		line := firstLine(s.text)
		s = s.from(len(line))
		key, isKey := bytes.CutSuffix(bytes.TrimRight(line, " \n"), []byte(":"))
		var items []section
		if isKey && slices.Contains(keys, string(key)) {
			items, s = s.cutItems()
		}
		if len(items) == 0 {
			rest.text = append(rest.text, line...)
			continue
		}
		rest.text = append(append(rest.text, key...), ": []\n"...)
		rest.text = append(rest.text, bytes.Repeat([]byte("\n"), s.line-items[0].line)...)
		for _, piece := range items {
			batches = append(batches, batch{section: piece, key: string(key)})
		}
	}
	return rest, batches
}

// cutItems divides the block sequence that s starts with, if it starts with one.
func (s section) cutItems() (pieces []section, rest section) {
	indent, end := -1, 0
	for line := range bytes.Lines(s.text) {
		content := bytes.TrimLeft(line, " ")
		depth, isItem := len(line)-len(content), startsWithMarker(content, "-")
		switch {
		case len(bytes.TrimSpace(content)) == 0 || content[0] == '#':
		case indent < 0 && !isItem:
			return nil, s
		case indent < 0:
			indent = depth
		case depth == 0 && (indent > 0 || !isItem):
			return append(pieces, section{text: s.text[:end], line: s.line}), s.from(end)
		case depth == indent && isItem && end >= batchBytes:
			pieces = append(pieces, section{text: s.text[:end], line: s.line})
			s, end = s.from(end), 0
		}
		end += len(line)
	}
	return append(pieces, s), s.from(end)
}

func firstLine(text []byte) []byte {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// hasAlias reports whether some name follows both an & and a *.
func hasAlias(text []byte) bool {
	anchors := namesAfter(text, "&")
	for name := range namesAfter(text, "*") {
		if anchors[name] {
			return true
		}
	}
	return false
}

var anchorName = regexp.MustCompile(`^[\w-]+`)

// namesAfter returns the name after each sign that starts a word.
func namesAfter(text []byte, sign string) map[string]bool {
	names, startsWord := map[string]bool{}, false
	for piece := range bytes.SplitSeq(text, []byte(sign)) {
		if name := anchorName.Find(piece); startsWord && name != nil {
			names[string(name)] = true
		}
		startsWord = bytes.ContainsAny(piece[max(len(piece)-1, 0):], " \t\n[{,:")
	}
	return names
}

// items parses a batch.
func (p parser) items(b batch) parsed {
	result := p.yaml(b.section)
	var items []Document
	for _, doc := range result.docs {
		items = append(items, doc.items()...)
	}
	return parsed{docs: items, err: result.err}
}
