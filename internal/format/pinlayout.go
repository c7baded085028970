package format

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
)

var (
	// flowPins finds the bracket, or the null, after the key.
	flowPins = regexp.MustCompile(`pins["']?\s*:\s*(\[|null\b)`)
	// emptyPins finds a value that a block list can take the place of.
	emptyPins = regexp.MustCompile(`^(.*?:)\s*(?:\[\s*\]|~|null|Null|NULL)`)
	// flowToken is a string, a comment, a bracket or a word.
	flowToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|(?:#|//).*|(?s:/\*.*?\*/)|[\[\]{},]|[^\s\[\]{},"]+`)
)

// insertions returns ways to add a pin, given as JSON, to a policy's text, the
// best first. The parser tells only where a value starts, so each is a guess
// that the caller must read back.
func insertions(text []byte, root *yaml.Node, pin []byte) (ways [][]byte) {
	if bytes.ContainsAny(text, "\u0085\u2028\u2029") && root.Style&yaml.FlowStyle == 0 {
		return nil // the parser counts these as line breaks, so its lines are not ours
	}
	pins := input.Get(root, "pins")
	if root.Style&yaml.FlowStyle == 0 && (pins == nil || pins.Style&yaml.FlowStyle == 0 || len(pins.Content) == 0) {
		ways = append(ways, insertInBlock(text, root, pin))
	}
	value := jsontext.Value(slices.Clone(pin))
	_ = value.Format(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.PreserveRawStrings(true)) // it is our own JSON
	if pins == nil {
		start := lineStart(text, root.Line)
		if brace := bytes.IndexByte(text[start:], '{'); brace >= 0 {
			ways = append(ways, insertInFlow(text, start+brace, `"pins": [`+string(value)+`]`))
		}
		return ways
	}
	for _, match := range flowPins.FindAllSubmatchIndex(text, 16) {
		listed := text
		if text[match[2]] != '[' {
			listed = slices.Concat(text[:match[2]], []byte("[]"), text[match[3]:])
		}
		ways = append(ways, insertInFlow(listed, match[2], string(value)))
	}
	return ways
}

// insertInBlock adds an item at the end of the block list "pins", indented as
// the file's other lists are.
func insertInBlock(text []byte, root *yaml.Node, pin []byte) []byte {
	lines := slices.Collect(strings.Lines(string(endLine(text))))
	margin := root.Content[0].Column - 1
	dash, heading, from := margin+2, strings.Repeat(" ", margin)+"pins:\n", -1
	for key, value := range input.Pairs(root) {
		isBlockList := value.Kind == yaml.SequenceNode && value.Style&yaml.FlowStyle == 0
		if isBlockList && (key.Value == "pins" || heading != "") {
			dash = value.Column - 1
		}
		if key.Value == "pins" {
			heading, from = "", key.Line
			lines[from-1] = emptyPins.ReplaceAllString(lines[from-1], "$1")
		}
	}
	end := documentEnd(lines, root.Line)
	if heading == "" {
		end = listEnd(lines[:end], from, margin, dash)
	}
	added := heading
	for line := range strings.Lines(string(newYAMLEncoder().item(pin))) {
		added += strings.Repeat(" ", dash) + line
	}
	return []byte(strings.Join(slices.Insert(lines, end, added), ""))
}

// documentEnd returns the index of the marker that ends the document, if any.
func documentEnd(lines []string, from int) int {
	for i := from; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], "---") || strings.HasPrefix(lines[i], "...") {
			return i
		}
	}
	return len(lines)
}

// listEnd returns the index after a list's last line. Blank lines and outer
// comments after it belong to the next key.
func listEnd(lines []string, from, margin, dash int) int {
	end := from
	for i := from; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " \t")
		indent := len(lines[i]) - len(content)
		switch {
		case content == "\n", content[0] == '#' && indent <= dash:
		case indent <= margin && content[0] != '-':
			return end
		default:
			end = i + 1
		}
	}
	return end
}

// insertInFlow adds an element to the brackets that open at text[open]. It gets
// a line of its own if the closing bracket has one.
func insertInFlow(text []byte, open int, element string) []byte {
	last, closing := flowEnd(text, open)
	comma := ","
	if last == open+1 || text[last-1] == ',' {
		comma = ""
	}
	gap := text[last:closing]
	newline := bytes.LastIndexByte(gap, '\n')
	if newline < 0 {
		if last > open+1 {
			comma += " "
		}
		return slices.Concat(text[:last], []byte(comma+element), text[last:])
	}
	indent := string(gap[newline+1:]) + "  "
	if comma != "" {
		indent = indentOfFirst(text[open:closing], indent)
	}
	return slices.Concat(text[:last], []byte(comma), gap[:newline+1], []byte(indent+element+"\n"), text[last+newline+1:])
}

// flowEnd returns where the last token inside the brackets ends, and where they close.
func flowEnd(text []byte, open int) (last, closing int) {
	depth := 0
	last = open + 1
	for _, at := range flowToken.FindAllIndex(text[open:], -1) {
		switch text[open+at[0]] {
		case '#', '/':
			continue
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth == 0 {
				return last, open + at[0]
			}
		}
		last = open + at[1]
	}
	return last, len(text)
}

// indentOfFirst returns the indentation of a text's second line.
func indentOfFirst(text []byte, otherwise string) string {
	_, rest, _ := bytes.Cut(text, []byte("\n"))
	if content := bytes.TrimLeft(rest, " \t"); len(content) > 0 {
		return string(rest[:len(rest)-len(content)])
	}
	return otherwise
}

func lineStart(text []byte, line int) (offset int) {
	for range line - 1 {
		offset += bytes.IndexByte(text[offset:], '\n') + 1
	}
	return offset
}
