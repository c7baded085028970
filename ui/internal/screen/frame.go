package screen

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

const MinWidth, MinHeight = 60, 16

// View is one screen, between the header and the line of keys.
type View interface {
	// Caption gives the title, a note beside it, and lines to go under the body.
	Caption() (title, note string, footer []layout.Line)
	// Draw gives at most height lines, and where they are in the whole.
	Draw(width, height int) (body []layout.Line, position string)
	Actions() []keys.Action
}

// Typist is a View that takes text, such as a form. It gets each key but ctrl-c
// first, and reports whether it took it.
type Typist interface {
	Type(tea.KeyMsg) bool
}

// notice is the message about the last key, shown until the next.
type notice struct {
	tone    layout.Tone
	message string
}

func (a *App) Tell(format string, args ...any) {
	a.notice = notice{layout.Accent, fmt.Sprintf(format, args...)}
}

func (a *App) Warn(format string, args ...any) {
	a.notice = notice{layout.Caution, fmt.Sprintf(format, args...)}
}

func (a *App) tooSmall() bool { return a.Width < MinWidth || a.height < MinHeight }

// View implements tea.Model.
func (a *App) View() string {
	if a.Width == 0 {
		return ""
	}
	lines := a.frame()
	rows := make([]string, min(len(lines), a.height))
	for i := range rows {
		rows[i] = lines[i].Cut(a.Width).Render()
	}
	if a.prompt != nil && !a.tooSmall() {
		rows[len(rows)-1] = a.prompt.render(a.Width)
	}
	if a.ASCII {
		return layout.ASCII(strings.Join(rows, "\n"))
	}
	return strings.Join(rows, "\n")
}

func (a *App) frame() []layout.Line {
	if a.tooSmall() {
		s := layout.Block{Width: a.Width}
		s.Paragraph(layout.Plain, fmt.Sprintf("This terminal is too small: %dx%d. Make it at least %dx%d, or press q to quit.", a.Width, a.height, MinWidth, MinHeight))
		return s.Lines
	}
	title, note, footer := a.top().Caption()
	header := a.Header()
	lines, footer := a.headerLines(header), a.withNotice(footer)
	box := layout.Box{Width: a.Width, Height: a.height - len(lines) - len(footer) - 1, Title: title, Note: note, Footnote: header.Scope}
	pane := a.paneLines(box.Height)
	if pane != nil {
		box.Width -= pane[0].Width()
	} else {
		_, box.Open = a.top().(interface{ isPage() })
	}
	a.places.bodyTop, a.places.bodyWidth = len(lines)+1, box.Width
	var body []layout.Line
	body, box.Position = a.top().Draw(box.Width-layout.BoxEdges, box.Height-layout.BoxEdges)
	for i, l := range box.Around(body) {
		if pane != nil {
			l = append(l, pane[i]...)
		}
		lines = append(lines, l)
	}
	return append(append(lines, footer...), keys.Hints(a.Width, a.top().Actions()))
}

// withNotice writes the notice over the end of the footer.
func (a *App) withNotice(footer []layout.Line) []layout.Line {
	n := a.notice
	if n.message == "" && a.prompt != nil {
		n = notice{layout.Plain, a.prompt.Help}
	}
	if n.message == "" {
		return footer
	}
	s := layout.Block{Width: a.Width}
	s.Paragraph(n.tone, n.message)
	lines := a.FitFooter(s.Lines)
	return append(footer[:max(0, len(footer)-len(lines))], lines...)
}

// FitFooter drops the lines that would crowd the body out.
func (a *App) FitFooter(lines []layout.Line) []layout.Line {
	return lines[:min(len(lines), a.height-MinHeight/2-2)]
}
