package layout

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"
)

// IsUTF8 reports whether the locale, as getenv gives it, is one of UTF-8.
func IsUTF8(getenv func(string) string) bool {
	locale := strings.ToLower(cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")))
	return strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8")
}

var asciiGlyphs = strings.NewReplacer(
	"╭", "+", "╮", "+", "╰", "+", "╯", "+", "│", "|", "─", "-", "└", "`", "├", "|",
	"█", "#", "▓", "%", "▒", "=", "░", ":", "·", ".", "…", "~", "→", ">", "←", "<", "↓", "v", "↑", "^",
	"▁", "_", "▂", "_", "▃", "-", "▄", "-", "▅", "=", "▆", "=", "▇", "#",
)

// ASCII replaces every other character with as many as it is wide, so that columns stay in line.
func ASCII(s string) string {
	var b strings.Builder
	for _, r := range asciiGlyphs.Replace(s) {
		switch {
		case r <= unicode.MaxASCII:
			b.WriteRune(r)
		case unicode.Is(unicode.Braille, r): // the spinner
			b.WriteByte(`|/-\`[r%4])
		default:
			b.WriteString(strings.Repeat("?", lipgloss.Width(string(r))))
		}
	}
	return b.String()
}
