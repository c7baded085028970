package tabs

import (
	"context"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var confirmKey = keys.New("y", "restore what is listed").Writing()

// MayRestore reports whether the review can restore, and tells the user if not.
func MayRestore(app *screen.App) bool {
	if app.ReadOnly != "" {
		app.Warn("This review is read-only: %s.", app.ReadOnly)
	}
	return app.ReadOnly == ""
}

// Restoration is the revisions that would be put back, and those that cannot be.
type Restoration struct {
	Names, Refused []string
	// Do runs in the background, and returns its counts even with an error.
	Do func(context.Context) (restored, refused int, err error)
}

// Ask lists the revisions, and restores them on y.
func (r Restoration) Ask(app *screen.App, host Host) {
	page := &screen.Page{Title: "Nothing can come back", Keys: []keys.Action{app.Back()}, Fixed: r.write}
	if len(r.Names) > 0 {
		page.Title = "Restore " + text.Count(len(r.Names), "revision") + "?"
		page.Keys = []keys.Action{confirmKey.Does("restore", func() { r.start(app, host) }), app.Back()}
	}
	app.Push(page)
}

func (r Restoration) write(s *layout.Block) {
	writeNames(s, "These return to their streams, in their old order", layout.Plain, r.Names)
	writeNames(s, "These cannot", layout.Danger, r.Refused)
	if len(r.Names) > 0 {
		s.BlankLine()
		s.Paragraph(layout.Faint, "A newer push stays in front. The same rules will remove them again: pin what must stay.")
	}
}

func writeNames(s *layout.Block, heading string, tone layout.Tone, names []string) {
	const most = 200
	if len(names) == 0 {
		return
	}
	s.Heading(heading)
	for _, name := range names[:min(most, len(names))] {
		s.Item(tone, name)
	}
	if more := len(names) - most; more > 0 {
		s.Item(layout.Faint, "and "+text.Number(more)+" more")
	}
}

func (r Restoration) start(app *screen.App, host Host) {
	app.Pop()
	app.Await(app.Uninterrupted(func() screen.Update {
		restored, refused, err := r.Do(app.Context)
		return func() {
			if restored > 0 {
				host.Reload()
			}
			switch count := text.Count(restored, "revision"); {
			case err != nil:
				app.Warn("Restored %s, and then: %v", count, err)
			case refused > 0:
				app.Warn("Restored %s, and refused %s.", count, text.Number(refused))
			default:
				app.Tell("Restored %s.", count)
			}
		}
	}))
}
