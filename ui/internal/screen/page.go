package screen

import (
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Page is a view of text that scrolls.
type Page struct {
	Title, Note string
	// Live is written anew for each frame. Fixed follows it, and is laid out
	// once for each width, so it may be long. Either may be nil.
	Live, Fixed func(*layout.Block)
	Keys        []keys.Action

	laidOut     layout.Block
	top, height int
	overflows   bool
}

func (p *Page) Caption() (title, note string, footer []layout.Line) { return p.Title, p.Note, nil }

func (p *Page) isPage() {}

func (p *Page) layOut(width int) {
	if p.Fixed != nil && p.laidOut.Width != width {
		p.laidOut = layout.Block{Width: width}
		p.Fixed(&p.laidOut)
	}
}

func (p *Page) Draw(width, height int) (body []layout.Line, position string) {
	live := layout.Block{Width: width}
	if p.Live != nil {
		p.Live(&live)
	}
	p.layOut(width)
	total := len(live.Lines) + len(p.laidOut.Lines)
	p.top, p.height, p.overflows = max(0, min(p.top, total-height)), height, total > height
	for i := p.top; i < min(total, p.top+height); i++ {
		if i < len(live.Lines) {
			body = append(body, live.Lines[i])
		} else {
			body = append(body, p.laidOut.Lines[i-len(live.Lines)])
		}
	}
	if below := total - p.top - height; below > 0 {
		position = "↓ " + text.Count(below, "more line")
	} else if p.overflows {
		position = "end"
	}
	return body, position
}

func (p *Page) Actions() []keys.Action { return slices.Concat(p.scrolling(), p.Keys) }

func (p *Page) scrolling() []keys.Action {
	hint := ""
	if p.overflows {
		hint = "scroll"
	}
	return keys.Movement(hint, p.height-1, func(by int) { p.top = max(0, min(p.top+by, 1<<29)) })
}

func (a *App) Back() keys.Action { return keys.Back.Does("back", a.Pop) }

func (a *App) ShowWarnings(warnings []string) {
	if len(warnings) == 0 {
		a.Tell("There are no warnings.")
		return
	}
	a.Push(&Page{Title: text.Count(len(warnings), "warning"), Keys: []keys.Action{a.Back()}, Fixed: func(s *layout.Block) {
		s.BlankLine()
		for _, warning := range warnings {
			s.Hanging(layout.Line{layout.Caution.Of(" ! ")}, layout.Plain, warning)
		}
	}})
}

// AlertLine is a count that the user should know of, and the key that tells more.
func AlertLine(t layout.Tone, message string, more keys.Key) layout.Line {
	return layout.Line{t.Of("! " + message), layout.Faint.Of(" (" + more.Name() + ")"), layout.Gap(layout.Gutter)}
}
