package trashtab

import (
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var (
	restoreKey    = keys.New("R", "restore this row")
	restoreAllKey = keys.New("A", "restore every row in view")
	confirmKey    = keys.New("y", "restore what is listed")
)

func (t *tab) RowActions() []keys.Action {
	return []keys.Action{restoreKey.Does("restore", t.list.OnRow(func(id int) { t.ask(t.itemsOf([]int{id})) }))}
}

func (t *tab) ListActions() []keys.Action {
	all := restoreAllKey.Does("restore all shown", func() { t.ask(t.itemsOf(t.list.Rows)) })
	return append([]keys.Action{all}, t.host.ReviewActions()...)
}

func (t *tab) ask(items []model.Trashed) {
	const mostNamed = 200
	items = slices.DeleteFunc(items, func(item model.Trashed) bool { return item.Before == nil })
	switch {
	case t.app.ReadOnly != "":
		t.app.Warn("This review is read-only: %s.", t.app.ReadOnly)
		return
	case len(items) == 0:
		t.app.Warn("Nothing here had a tag to return to.")
		return
	}
	t.app.Push(&screen.Page{
		Title: "Restore " + text.Count(len(items), "revision") + "?",
		Keys:  []keys.Action{confirmKey.Does("restore", func() { t.restore(items) }), t.app.Back()},
		Fixed: func(s *layout.Block) {
			s.Heading("These return to their streams, in their old order")
			for _, item := range items[:min(mostNamed, len(items))] {
				s.Item(layout.Plain, item.OldName()+digestSuffix(item))
			}
			if more := len(items) - mostNamed; more > 0 {
				s.Item(layout.Faint, "and "+text.Number(more)+" more")
			}
			s.BlankLine()
			s.Paragraph(layout.Faint, "A newer push stays in front. The same rules will remove them again: pin what must stay.")
		},
	})
}

func (t *tab) restore(items []model.Trashed) {
	t.app.Pop()
	t.app.Await(t.app.Uninterrupted(func() screen.Update {
		restored, err := t.backend.Restore(t.app.Context, items)
		return func() {
			if restored > 0 {
				t.host.Reload()
			}
			if count := text.Count(restored, "revision"); err != nil {
				t.app.Warn("Restored %s, and then: %v", count, err)
			} else {
				t.app.Tell("Restored %s.", count)
			}
		}
	}))
}
