package screen

import (
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Contexts are the other clusters that the user may review.
type Contexts struct {
	// List names them, or says why this review cannot be left for one.
	List func() ([]string, error)
	// Choose is called just before the screen closes. Its caller opens the next.
	Choose func(name string)
}

// ContextActions has the key that lists the contexts, if there is a way to.
func (a *App) ContextActions(contexts *Contexts) []keys.Action {
	if contexts == nil {
		return nil
	}
	return []keys.Action{keys.Contexts.Does("", func() {
		a.Await(func() Update {
			names, err := contexts.List()
			if err != nil {
				return func() { a.Warn("%v", err) }
			}
			return func() { a.showContexts(names, contexts.Choose) }
		})
	})}
}

func (a *App) showContexts(names []string, choose func(string)) {
	if len(names) == 0 {
		a.Tell("The kubeconfig has no contexts.")
		return
	}
	m := &Menu{Title: "Contexts"}
	for i, name := range names {
		row := layout.Line{{}, layout.Plain.Of(name)}
		if name == a.cluster.Context {
			row[0], m.Table.Cursor = layout.Good.Of("open"), i
		}
		m.Rows = append(m.Rows, row)
	}
	m.Columns = func(int) []layout.Column { return []layout.Column{{Width: len("open")}, {Title: "NAME"}} }
	m.Footer = func(int) []layout.Line {
		return []layout.Line{{layout.Gap(layout.Margin), layout.Faint.Of("The same flags apply there. Your kubeconfig is not changed.")}}
	}
	warned := false
	m.Keys = []keys.Action{keys.Open.Does("review it", func() {
		switch name := names[m.Table.Cursor]; {
		case name == a.cluster.Context:
			a.Pop()
		case a.Unsaved && !warned:
			warned = true
			a.Warn("Your changes are not saved. Press enter again to drop them, or esc and w to write them to a file.")
		default:
			choose(name)
			a.loadErr = nil // the user has seen it, and moves on
			a.exit()
		}
	}), a.Back()}
	a.Push(m)
}
