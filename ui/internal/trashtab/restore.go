package trashtab

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

var (
	restoreKey    = keys.New("R", "restore this row")
	restoreAllKey = keys.New("A", "restore every row in view")
)

func (t *tab) RowActions() []keys.Action {
	return []keys.Action{restoreKey.Does("restore", t.list.OnRow(func(id int) { t.ask(t.itemsOf([]int{id})) }))}
}

func (t *tab) ListActions() []keys.Action {
	all := restoreAllKey.Does("restore all shown", func() { t.ask(t.itemsOf(t.list.Rows)) })
	return append([]keys.Action{all}, t.host.ReviewActions()...)
}

func (t *tab) ask(items []model.Trashed) {
	if !tabs.MayRestore(t.app) {
		return
	}
	items = slices.DeleteFunc(items, func(item model.Trashed) bool { return item.Before == nil })
	if len(items) == 0 {
		t.app.Warn("Nothing here had a tag to return to.")
		return
	}
	tabs.Restoration{Names: seq.MapSlice(items, reference), Do: func(ctx context.Context) (restored, refused int, err error) {
		restored, err = t.backend.Restore(ctx, items)
		return restored, 0, err
	}}.Ask(t.app, t.host)
}
