// Command screenshot turns the output of "tmux capture-pane -e -p" into an SVG
// picture. It knows the attributes that the review screen uses.
package main

import (
	"flag"
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"
)

const cellWidth, cellHeight, padding = 9, 19, 12

type theme struct {
	background, foreground string
	colours                map[string]string // by SGR code
}

var (
	dark  = theme{"#16181d", "#d8dce3", map[string]string{"31": "#f2707a", "32": "#8fce7e", "35": "#d48be8", "36": "#5cc4d1"}}
	light = theme{"#ffffff", "#1c1f24", map[string]string{"31": "#cc0000", "32": "#4e9a06", "35": "#75507b", "36": "#06989a"}}

	// borders are the paths of a box's side and corners, within one cell.
	borders = map[rune]string{'│': "M4.5 0V19", '╭': "M9 9.5Q4.5 9.5 4.5 19", '╮': "M0 9.5Q4.5 9.5 4.5 19", '╰': "M9 9.5Q4.5 9.5 4.5 0", '╯': "M0 9.5Q4.5 9.5 4.5 0"}

	// piece is an attribute change, a run of one drawing character, or words.
	piece = regexp.MustCompile(`\x1b\[([0-9;]*)m|█+|░+|─+|[│╭╮╰╯]| +|[^\x1b█░─│╭╮╰╯ ]+(?: [^\x1b█░─│╭╮╰╯ ]+)*`)
)

func main() {
	onLight := flag.Bool("light", false, "draw on a light background")
	flag.Parse()
	capture, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	t := dark
	if *onLight {
		t = light
	}
	fmt.Print(t.picture(string(capture)))
}

type pen struct {
	colour               string
	bold, faint, reverse bool
}

func (p *pen) set(codes string) {
	for code := range strings.SplitSeq(codes, ";") {
		switch code {
		case "", "0":
			*p = pen{}
		case "1":
			p.bold = true
		case "2":
			p.faint = true
		case "7":
			p.reverse = true
		case "49":
		default:
			p.colour = code
		}
	}
}

func (t theme) picture(capture string) string {
	var (
		body    strings.Builder
		p       pen
		columns int
	)
	rows := strings.Split(strings.TrimSuffix(capture, "\n"), "\n")
	for row, text := range rows {
		column := 0
		for _, match := range piece.FindAllStringSubmatch(text, -1) {
			if match[0][0] == '\x1b' {
				p.set(match[1])
				continue
			}
			body.WriteString(t.draw(p, padding+column*cellWidth, padding+row*cellHeight, match[0]))
			column += utf8.RuneCountInString(match[0])
		}
		columns = max(columns, column)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
%s</svg>
`, 2*padding+columns*cellWidth, 2*padding+len(rows)*cellHeight, t.background, body.String())
}

// draw makes shapes of the drawing characters, which fonts leave gaps between.
func (t theme) draw(p pen, x, y int, text string) (shapes string) {
	width, colour, opacity, weight := cellWidth*utf8.RuneCountInString(text), t.foreground, 1.0, "normal"
	rect := func(top, height int, opacity float64) string {
		return fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s" opacity="%.2g"/>`+"\n", x, y+top, width, height, colour, opacity)
	}
	if own, ok := t.colours[p.colour]; ok {
		colour = own
	}
	if p.faint {
		opacity = 0.6
	}
	if p.bold {
		weight = "bold"
	}
	if p.reverse {
		shapes = rect(0, cellHeight, 1)
		colour = t.background
	}
	switch first, _ := utf8.DecodeRuneInString(text); first {
	case ' ':
		return shapes
	case '█':
		return shapes + rect(2, cellHeight-4, opacity)
	case '░':
		return shapes + rect(2, cellHeight-4, opacity/4)
	case '─':
		return shapes + rect(cellHeight/2, 1, opacity)
	case '│', '╭', '╮', '╰', '╯':
		return shapes + fmt.Sprintf(`<path transform="translate(%d %d)" d="%s" fill="none" stroke="%s" opacity="%.2g"/>`+"\n", x, y, borders[first], colour, opacity)
	}
	return shapes + fmt.Sprintf(`<text x="%d" y="%d" textLength="%d" fill="%s" opacity="%.2g" font-weight="%s">%s</text>`+"\n",
		x, y+cellHeight-5, width, colour, opacity, weight, html.EscapeString(text))
}
