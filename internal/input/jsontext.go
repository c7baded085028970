package input

import (
	"bytes"
	"regexp"
)

// Each pattern matches strings first, so that what is inside one is passed over.
const stringPattern = `"(?:\\.|[^"\\])*"`

var (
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
