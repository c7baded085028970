package report

import (
	"bufio"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
)

// markdownEscaper defuses markup, table pipes, entities and links.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "://", `\://`, "www.", `www\.`,
)

func markdownText(s string) string { return markdownEscaper.Replace(text.Safe(s)) }

// markdownLine is markdownText for the start of a line, where more has a meaning.
func markdownLine(s string) string {
	s = strings.TrimSpace(markdownText(s))
	rest := strings.TrimLeft(s, "0123456789")
	if rest != "" && (strings.Contains("#+-=", s[:1]) || len(rest) < len(s) && strings.Contains(".)", rest[:1])) {
		return s[:len(s)-len(rest)] + `\` + rest
	}
	return s
}

// markdownPage writes GitHub's dialect, which has tables.
type markdownPage struct{ w *bufio.Writer }

func (p markdownPage) begin(title string)      { put(p.w, "# ", markdownText(title), "\n") }
func (p markdownPage) section(_, title string) { put(p.w, "\n## ", markdownText(title), "\n") }
func (p markdownPage) subheading(title string) { put(p.w, "\n### ", markdownText(title), "\n") }
func (p markdownPage) paragraph(s string)      { put(p.w, "\n", markdownLine(s), "\n") }
func (p markdownPage) endTable()               {}
func (p markdownPage) end()                    {}

func (p markdownPage) figures(figures []figure) {
	put(p.w, "\n")
	for _, f := range figures {
		put(p.w, "- ", markdownLine(f.label), ": **", markdownText(f.value), "**\n")
	}
}

func (p markdownPage) list(items []string) {
	put(p.w, "\n")
	for _, item := range items {
		put(p.w, "- ", markdownLine(item), "\n")
	}
}

func (p markdownPage) code(lines []string) {
	block := strings.Join(seq.MapSlice(lines, text.Safe), "\n")
	fence := "```"
	for strings.Contains(block, fence) {
		fence += fence
	}
	put(p.w, "\n", fence, "\n", block, "\n", fence, "\n")
}

func (p markdownPage) table(columns []column, _ int) {
	put(p.w, "\n")
	rule := ""
	for _, c := range columns {
		put(p.w, "| ", markdownText(c.title), " ")
		rule += "|---"
		if c.numeric {
			rule += ":"
		}
	}
	put(p.w, "|\n", rule, "|\n")
}

func (p markdownPage) row(cells ...cell) {
	for _, c := range cells {
		switch safe := strings.TrimSpace(text.Safe(c.text)); {
		case safe != "" && c.style == literal && !strings.ContainsAny(safe, "`|<\\"):
			put(p.w, "| `", safe, "` ")
		case safe != "" && c.style == alarming:
			put(p.w, "| **", markdownText(safe), "** ")
		default:
			put(p.w, "| ", markdownText(safe), " ")
		}
	}
	put(p.w, "|\n")
}
