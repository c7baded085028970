package report

import (
	"bufio"
	_ "embed"
	"html"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
)

//go:embed page.css
var pageStyle string

// foldAbove is the number of rows from which a table starts folded. A browser
// lays out only the open ones, which keeps a huge report usable.
const foldAbove = 200

func htmlText(s string) string { return html.EscapeString(text.Safe(s)) }

// htmlPage writes one file that has no script and loads nothing.
type htmlPage struct {
	w       *bufio.Writer
	columns []column
	folded  bool
}

func (p *htmlPage) element(name, content string) {
	put(p.w, "<", name, ">", htmlText(content), "</", name, ">\n")
}

func (p *htmlPage) begin(title string) {
	put(p.w, `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
`)
	p.element("title", title)
	put(p.w, "<style>\n", pageStyle, "</style>\n</head>\n<body>\n")
	p.element("h1", title)
}

func (p *htmlPage) section(id, title string) {
	put(p.w, `<h2 id="`, htmlText(id), `">`, htmlText(title), "</h2>\n")
}

func (p *htmlPage) subheading(title string) { p.element("h3", title) }
func (p *htmlPage) paragraph(s string)      { p.element("p", s) }
func (p *htmlPage) end()                    { put(p.w, "</body>\n</html>\n") }

func (p *htmlPage) figures(figures []figure) {
	put(p.w, "<dl>\n")
	for _, f := range figures {
		put(p.w, "<div><dt>", htmlText(f.label), "</dt><dd>", htmlText(f.value), "</dd></div>\n")
	}
	put(p.w, "</dl>\n")
}

func (p *htmlPage) list(items []string) {
	put(p.w, "<ul>\n")
	for _, item := range items {
		p.element("li", item)
	}
	put(p.w, "</ul>\n")
}

func (p *htmlPage) code(lines []string) {
	put(p.w, "<pre>", strings.Join(seq.MapSlice(lines, htmlText), "\n"), "</pre>\n")
}

func (p *htmlPage) table(columns []column, rows int) {
	if p.columns, p.folded = columns, rows > foldAbove; p.folded {
		put(p.w, "<details><summary>Show all ", text.Count(rows, "row"), "</summary>\n")
	}
	put(p.w, `<div class="scroll"><table>`, "\n<thead><tr>")
	for i, c := range columns {
		put(p.w, "<th", p.alignment(i), ">", htmlText(c.title), "</th>")
	}
	put(p.w, "</tr></thead>\n<tbody>\n")
}

func (p *htmlPage) alignment(column int) string {
	if p.columns[column].numeric {
		return ` class="n"`
	}
	return ""
}

func (p *htmlPage) row(cells ...cell) {
	put(p.w, "<tr>")
	for i, c := range cells {
		put(p.w, "<td", p.alignment(i), ">")
		switch shown := htmlText(c.text); {
		case c.link != "":
			put(p.w, `<a href="#`, htmlText(c.link), `">`, shown, "</a>")
		case c.style == literal:
			put(p.w, "<code>", shown, "</code>")
		case c.style == alarming:
			put(p.w, "<strong>", shown, "</strong>")
		case c.style == barred:
			put(p.w, shown, `<span class="bar"><i style="width:`, strconv.FormatFloat(100*c.bar, 'f', 0, 64), `%"></i></span>`)
		default:
			put(p.w, shown)
		}
		put(p.w, "</td>")
	}
	put(p.w, "</tr>\n")
}

func (p *htmlPage) endTable() {
	put(p.w, "</tbody></table></div>\n")
	if p.folded {
		put(p.w, "</details>\n")
	}
}
