package screen

import (
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// PaneFrom is the narrowest terminal that has a pane beside the list.
const PaneFrom = 130

// Paned is a View with a pane beside it. Pane is called on every frame; with a
// nil write there is no pane. A List has one, from its Source's Explain.
type Paned interface {
	Pane() (title string, write func(*layout.Block))
}

// HasPane reports whether the terminal is wide enough for a pane.
func (a *App) HasPane() bool { return a.Width >= PaneFrom }

// BodyWidth is the room for a view that has no pane.
func (a *App) BodyWidth() int { return a.Width - layout.BoxEdges }

func (a *App) paneBodyWidth() int { return min(a.Width*2/5, 84) - layout.BoxEdges }

// paneLines draws the pane of the view on top, or returns nil.
func (a *App) paneLines(height int) []layout.Line {
	view, ok := a.top().(Paned)
	if !ok || !a.HasPane() {
		return nil
	}
	title, write := view.Pane()
	if write == nil {
		return nil
	}
	box := layout.Box{Width: a.paneBodyWidth() + layout.BoxEdges, Height: height, Title: title}
	s := layout.Block{Width: a.paneBodyWidth()}
	write(&s)
	for len(s.Lines) > 0 && s.Lines[0] == nil {
		s.Lines = s.Lines[1:]
	}
	if _, explains := a.top().(*List); explains && len(s.Lines) > height-layout.BoxEdges {
		box.Position = keys.Explain.Name() + " shows the rest"
	}
	return box.Around(s.Lines)
}

func (l *List) Pane() (title string, write func(*layout.Block)) {
	if id, ok := l.Current(); ok {
		return l.Source.Explain(id)
	}
	return "", func(*layout.Block) {}
}
