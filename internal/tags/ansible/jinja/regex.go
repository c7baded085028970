package jinja

import (
	"regexp"
	"strconv"
	"strings"
)

// pythonSpecials are the characters that Python's re.escape escapes.
const pythonSpecials = "()[]{}?*+-|^$\\.&~# \t\n\r\v\f"

var (
	// ambiguousSyntax is valid in both Python and Go, with another meaning in each.
	ambiguousSyntax = regexp.MustCompile(`\{,|\[:|\\[pPQz]`)
	// ambiguousText has characters on which \d, \w, \s or $ differ between the two.
	ambiguousText   = regexp.MustCompile(`[^ -~]`)
	replacementPart = regexp.MustCompile(`\\(?:([1-9]\d?)|g<(\d+)>|.?)|\$`)
)

func regexEscapeFilter(c call) Value {
	var escaped strings.Builder
	for _, r := range c.textInput("regex_escape") {
		if strings.ContainsRune(pythonSpecials, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return Text(escaped.String())
}

// regexReplaceFilter refuses whatever Python's engine and Go's may answer differently.
func regexReplaceFilter(c call) Value {
	input, pattern, replacement := c.text(c.input), c.textArg(0), c.textArg(1)
	c.spend((len(input) + 1) * (len(pattern) + len(replacement)))
	expression, err := regexp.Compile(pattern)
	if err != nil || ambiguousSyntax.MatchString(pattern) || ambiguousText.MatchString(input) || mayMatchTwiceAtOnePlace(expression) {
		panic(badArguments("regex_replace"))
	}
	template := replacementPart.ReplaceAllStringFunc(replacement, func(part string) string { return goReplacement(part, expression) })
	c.spend(len(input) * strings.Count(template, "${"))
	return Text(expression.ReplaceAllString(input, template))
}

// mayMatchTwiceAtOnePlace reports whether an empty match can directly follow
// another match. Python replaces both, and Go only the first.
func mayMatchTwiceAtOnePlace(expression *regexp.Regexp) bool {
	pattern := expression.String()
	if strings.HasPrefix(pattern, "^") && !strings.Contains(pattern, "|") {
		return false
	}
	return expression.MatchString("") || strings.Contains(pattern, `\b`)
}

// goReplacement translates one match of replacementPart.
func goReplacement(part string, expression *regexp.Regexp) string {
	switch part {
	case "$":
		return "$$"
	case `\\`:
		return `\`
	}
	match := replacementPart.FindStringSubmatch(part)
	group, err := strconv.Atoi(match[1] + match[2])
	if err != nil || group > expression.NumSubexp() {
		panic(badArguments("regex_replace"))
	}
	return "${" + strconv.Itoa(group) + "}"
}
