package suggest

import "strings"

const (
	separators = "-_."
	digits     = "0123456789"
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutWord leaves the separator at the start of rest.
func cutWord(text string) (word, rest string) {
	if i := strings.IndexAny(text, separators); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// isHash takes seven digits or more, which is the shortest that git gives.
func isHash(word string) bool {
	return len(word) >= 7 && len(word) <= 64 && strings.TrimLeft(word, digits+"abcdef") == ""
}

func maskDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '#'
		}
		return r
	}, text)
}

// datePrefix finds a date that ends its word, or that only a time of day follows.
// With dots it is a version, such as 2024.01.15.
func datePrefix(text string) (placeholder string, length int) {
	if !strings.HasPrefix(text, "20") {
		return "", 0
	}
	for _, form := range dateForms {
		if len(text) < form.length || !form.pattern.Match(text[:form.length]) {
			continue
		}
		clock, _ := cutWord(text[form.length:])
		if strings.Trim(clock, digits+"TZtz") == "" {
			return form.placeholder, form.length
		}
	}
	return "", 0
}

// versionPrefix finds v2, 1.4 or v1.4.2, with any letters that end it, as in 1.4.2rc1.
func versionPrefix(text string) string {
	number := strings.TrimLeft(text, "vV")
	if number == "" || !isDigit(number[0]) {
		return ""
	}
	rest := strings.TrimLeft(number, digits)
	isVersion := number != text
	for len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		rest, isVersion = strings.TrimLeft(rest[1:], digits), true
	}
	if !isVersion {
		return ""
	}
	_, rest = cutWord(rest)
	return text[:len(text)-len(rest)]
}
