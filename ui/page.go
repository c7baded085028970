package ui

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/bubbles/key"

	"github.com/prune-review/prune-review/internal/text"
)

// page is a view of text that scrolls.
type page struct {
	title, note string
	// live is written anew for each frame. fixed follows it, and is laid out
	// once for each width, so it may be long. Either may be nil.
	live, fixed func(*sheet)
	keys        []action

	laidOut     sheet
	top, height int
	overflows   bool
}

func (p *page) caption() (title, note string, footer []line) { return p.title, p.note, nil }

func (p *page) layOut(width int) {
	if p.fixed != nil && p.laidOut.width != width {
		p.laidOut = sheet{width: width}
		p.fixed(&p.laidOut)
	}
}

func (p *page) draw(width, height int) (body []line, position string) {
	live := sheet{width: width}
	if p.live != nil {
		p.live(&live)
	}
	p.layOut(width)
	total := len(live.lines) + len(p.laidOut.lines)
	p.top, p.height, p.overflows = max(0, min(p.top, total-height)), height, total > height
	for i := p.top; i < min(total, p.top+height); i++ {
		if i < len(live.lines) {
			body = append(body, live.lines[i])
		} else {
			body = append(body, p.laidOut.lines[i-len(live.lines)])
		}
	}
	if below := total - p.top - height; below > 0 {
		position = fmt.Sprintf("↓ %s", text.Count(below, "more line"))
	} else if p.overflows {
		position = "end"
	}
	return body, position
}

func (p *page) actions() []action { return slices.Concat(p.scrolling(), p.keys) }

func (p *page) scrolling() []action {
	hint := ""
	if p.overflows {
		hint = "scroll"
	}
	return movement(hint, p.height-1, func(by int) { p.top = max(0, min(p.top+by, 1<<29)) })
}

func (a *app) back() action { return action{keyBack, "back", a.pop} }

func (a *app) showWarnings(warnings []string) {
	if len(warnings) == 0 {
		a.tell("There are no warnings.")
		return
	}
	a.push(&page{title: text.Count(len(warnings), "warning"), keys: []action{a.back()}, fixed: func(s *sheet) {
		s.skip()
		for _, warning := range warnings {
			s.hang(line{caution.of(" ! ")}, plain, warning)
		}
	}})
}

// alert is a count that the user should know of, and the key that tells more.
func alert(t tone, message string, more key.Binding) line {
	return line{t.of("! " + message), faint.of(" (" + more.Help().Key + ")"), gap(gutter)}
}
