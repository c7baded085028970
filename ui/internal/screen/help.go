package screen

import (
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Guide is what help says of a list beside its keys. Each row has two cells.
type Guide struct {
	FilterHint     string
	Filter, Legend []layout.Line
}

// Guided is a Source with a Guide of its own.
type Guided interface{ Guide() Guide }

func (l *List) guide() Guide {
	if source, ok := l.Source.(Guided); ok {
		return source.Guide()
	}
	return Guide{FilterHint: "Type words that a row must have."}
}

// Example is a row of a guide's Filter.
func Example(typed, means string) layout.Line { return Mark(layout.Accent.Of(typed), means) }

// Mark is a row of a guide's Legend.
func Mark(shown layout.Span, means string) layout.Line {
	return layout.Line{shown, layout.Plain.Of(means)}
}

// help lists the keys of a view, and beside or below them the guide to its list.
type help struct {
	Page
	guide Guide
}

func (h *help) writeGuide(s *layout.Block) {
	s.Section("Filter", "ll", h.guide.Filter)
	s.Section("Legend", "ll", h.guide.Legend)
}

func (h *help) Pane() (title string, write func(*layout.Block)) {
	if h.guide.Filter == nil && h.guide.Legend == nil {
		return "", nil
	}
	return "Reading the list", h.writeGuide
}

func (a *App) Help() keys.Action {
	return keys.Help.Does("help", func() {
		h, groups := &help{}, keys.HelpGroups(a.actions())
		if list, ok := a.top().(*List); ok {
			h.guide = list.guide()
		}
		h.Title, h.Keys = "Keys", []keys.Action{a.Back(), keys.Help.Does("", a.Pop)}
		h.Live = func(s *layout.Block) {
			for _, group := range groups {
				s.Section(group.Title, "ll", group.Rows)
			}
			if !a.HasPane() {
				h.writeGuide(s)
			}
			s.Lines = s.Lines[1:] // the space above the first heading
		}
		a.Push(h)
	})
}
