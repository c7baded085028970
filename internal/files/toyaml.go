package files

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// yamlEncoder rewrites JSON as block YAML. The YAML library's encoder is too slow
// for a plan of half a million entries. A result is valid until the next call.
type yamlEncoder struct {
	source  bytes.Buffer
	decoder jsontext.Decoder
	out     []byte
}

func (y *yamlEncoder) start(data []byte) {
	y.source = *bytes.NewBuffer(data)
	y.decoder.Reset(&y.source, jsontext.AllowDuplicateNames(true))
	y.out = y.out[:0]
}

// afterKey returns the value of a top-level key, from its colon on.
func (y *yamlEncoder) afterKey(data []byte) []byte {
	y.start(data)
	y.value(0, false)
	return y.out
}

// item returns an item of a top-level list.
func (y *yamlEncoder) item(data []byte) []byte {
	y.start(data)
	y.out = append(y.out, '-')
	y.value(0, true)
	return y.out
}

// value writes what follows a key's colon or an item's dash, at that depth.
func (y *yamlEncoder) value(depth int, isItem bool) {
	kind := y.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		y.out = append(y.out, ' ')
		y.scalar()
		y.out = append(y.out, '\n')
		return
	}
	_, _ = y.decoder.ReadToken() // the JSON is our own, so it is valid
	switch next := y.decoder.PeekKind(); {
	case next == '}':
		y.out = append(y.out, " {}\n"...)
	case next == ']':
		y.out = append(y.out, " []\n"...)
	case kind == '[' && !isItem:
		y.children(kind, depth, false)
	default:
		y.children(kind, depth+1, isItem)
	}
	_, _ = y.decoder.ReadToken()
}

func (y *yamlEncoder) children(parent jsontext.Kind, depth int, sameLine bool) {
	if sameLine {
		y.out = append(y.out, ' ')
	} else {
		y.out = append(y.out, '\n')
	}
	for ; y.decoder.PeekKind() != '}' && y.decoder.PeekKind() != ']'; sameLine = false {
		for i := 0; i < depth && !sameLine; i++ {
			y.out = append(y.out, "  "...)
		}
		if parent == '[' {
			y.out = append(y.out, '-')
		} else {
			y.scalar()
			y.out = append(y.out, ':')
		}
		y.value(depth, parent == '[')
	}
}

func (y *yamlEncoder) scalar() {
	value, _ := y.decoder.ReadValue()
	y.out = append(y.out, unquoteIfPlain(value)...)
}

// YAMLString returns text as one line of YAML, in quotes if it needs them.
func YAMLString(text string) string {
	quoted, _ := Marshal(text) // text always marshals
	return string(unquoteIfPlain(quoted))
}

// unquoteIfPlain drops the quotes of a JSON string that every version of YAML
// reads as the same text without them. Any other is valid YAML as it is.
func unquoteIfPlain(value []byte) []byte {
	if value[0] != '"' {
		return value
	}
	text := value[1 : len(value)-1]
	if len(text) == 0 || !isLetter(text[0]) || text[len(text)-1] == ' ' || isYAMLWord(text) {
		return value
	}
	for i, c := range text {
		plainColon := c == ':' && i+1 < len(text) && text[i+1] != ' '
		if !isLetter(c) && (c < '-' || c > '9') && !plainColon && strings.IndexByte(" _@,()", c) < 0 {
			return value
		}
	}
	return text
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isYAMLWord(text []byte) bool {
	return len(text) <= len("false") && slices.ContainsFunc([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, func(word string) bool {
		return len(word) == len(text) && strings.EqualFold(word, string(text))
	})
}
