package input

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Each pattern matches strings first, so that what is inside one is passed over.
const stringPattern = `"(?:\\.|[^"\\])*"`

var (
	jsonString    = regexp.MustCompile(stringPattern)
	comment       = regexp.MustCompile(stringPattern + `|(?://|#).*|(?s:/\*.*?\*/)`)
	trailingComma = regexp.MustCompile(stringPattern + `|,\s*[]}]`)
)

// withoutComments returns JSON less its comments and trailing commas, with the same lines.
func withoutComments(text []byte) []byte {
	text = comment.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return append(bytes.Repeat([]byte("\n"), newlines(match)), ' ')
	})
	return trailingComma.ReplaceAllFunc(text, func(match []byte) []byte { return bytes.TrimPrefix(match, []byte(",")) })
}

// withYAMLEscapes respells the strings of valid JSON for the YAML parser, which
// refuses surrogate pairs and bare control characters.
func withYAMLEscapes(text []byte) []byte {
	return jsonString.ReplaceAllFunc(text, func(quoted []byte) []byte {
		plain, _ := jsontext.AppendUnquote(nil, quoted) // it replaces invalid UTF-8, its only error
		return strconv.AppendQuote(nil, string(plain))
	})
}
