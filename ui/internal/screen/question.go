package screen

import (
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// AskAndExit makes one question the whole app: a page, and a prompt below it.
// The app ends with the answer, or without one on esc.
func (a *App) AskAndExit(title string, write func(*layout.Block), p Prompt, value string) {
	accept := p.Accept
	p.Accept = func(answer string) {
		accept(answer)
		a.exit()
	}
	p.cancelled = a.exit
	a.Header = func() Header { return Header{} }
	a.Push(&Page{Title: title, Fixed: write, Keys: []keys.Action{keys.Quit.Does("quit", a.exit)}})
	a.Ask(p, value)
}
