package screen

import (
	"context"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Copy sends text to the clipboard through the terminal, so that it works over
// SSH. No terminal answers, so the text is shown too, where it can be selected.
func (a *App) Copy(s string) {
	s = layout.Plain.Of(s).Text
	if _, err := io.WriteString(a.Terminal, ansi.SetSystemClipboard(s)); err != nil {
		a.Warn("Not copied: %v", err)
		return
	}
	a.Tell("Copied %s", s)
}

// ShowYAML opens a page at once, and fills it when the object has been read.
func (a *App) ShowYAML(title string, read func(context.Context) ([]byte, error)) {
	page := &Page{Title: title, Note: "YAML", Keys: []keys.Action{a.Back(), keys.YAML.Does("", a.Pop)}}
	page.Live = func(s *layout.Block) { s.Paragraph(layout.Faint, "Reading…") }
	a.Push(page)
	a.Background(func() Update {
		document, err := read(a.Context)
		return func() {
			page.Live, page.Fixed = nil, func(s *layout.Block) {
				if err != nil {
					s.Alert(layout.Danger, err.Error())
				}
				for line := range strings.Lines(string(document)) {
					s.Verbatim(strings.TrimSuffix(line, "\n"))
				}
			}
		}
	})
}
