package historytab

import (
	"slices"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var confirmKey = keys.New("y", "restore what is listed")

// restore shows what would come back, and asks. It calls chosen in the background.
func (t *tab) restore(run history.Run, chosen func() []history.Entry) {
	if t.app.ReadOnly != "" {
		t.app.Warn("This review is read-only: %s.", t.app.ReadOnly)
		return
	}
	t.app.Await(func() screen.Update {
		from := history.Detail{Run: run, Entries: slices.DeleteFunc(chosen(), func(e history.Entry) bool { return e.ImageDeleted })}
		if len(from.Entries) == 0 {
			return func() { t.app.Warn("Nothing can come back: the run left no image of it. Only a push brings it back.") }
		}
		preview, err := t.backend.Restore(t.app.Context, from, false)
		return func() {
			switch {
			case err != nil:
				t.app.Warn("Cannot restore: %v", err)
			case len(preview.Names)+len(preview.Refused) == 0:
				t.app.Tell("There is nothing to restore: it is back already, or has left the trash.")
			default:
				t.ask(from, preview)
			}
		}
	})
}

func (t *tab) ask(from history.Detail, preview history.Restoration) {
	page := &screen.Page{Title: "Nothing can come back", Keys: []keys.Action{t.app.Back()}, Fixed: func(s *layout.Block) {
		writeNames(s, "These return to their streams, in their old order", layout.Plain, preview.Names)
		writeNames(s, "These cannot", layout.Danger, preview.Refused)
		if len(preview.Names) > 0 {
			s.BlankLine()
			s.Paragraph(layout.Faint, "The same rules will remove them again: pin what must stay.")
		}
	}}
	if len(preview.Names) > 0 {
		page.Title = "Restore " + text.Count(len(preview.Names), "revision") + "?"
		page.Keys = slices.Insert(page.Keys, 0, confirmKey.Does("restore", func() { t.write(from) }))
	}
	t.app.Push(page)
}

func (t *tab) write(from history.Detail) {
	t.app.Pop()
	t.app.Await(t.app.Uninterrupted(func() screen.Update {
		done, err := t.backend.Restore(t.app.Context, from, true)
		return func() {
			if len(done.Names) > 0 {
				t.host.Reload()
			}
			switch restored := text.Count(len(done.Names), "revision"); {
			case err != nil:
				t.app.Warn("Restored %s, and then: %v", restored, err)
			case len(done.Refused) > 0:
				t.app.Warn("Restored %s, and refused %s.", restored, text.Number(len(done.Refused)))
			default:
				t.app.Tell("Restored %s.", restored)
			}
		}
	}))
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
