package storagetab

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (t *tab) RowActions() []keys.Action {
	return []keys.Action{
		keys.Toggle.Does("keep/delete", t.list.OnRow(t.toggle)), keys.Undo.Does("", t.undoLast),
		keys.Copy.Does("", t.list.OnRow(func(id int) { t.app.Copy(t.row(id).name()) })),
	}
}

func (t *tab) ListActions() []keys.Action {
	return []keys.Action{
		keys.Delete.Does("delete orphans…", t.confirmDelete),
		keys.KeepAll.Does("", func() { t.KeepRows(t.list.Rows) }), keys.MarkAll.Does("", func() { t.MarkRows(t.list.Rows) }),
		keys.Write.Does("write", t.writeReport), keys.Reload.Does("list again", t.listStorage),
	}
}

func (t *tab) toggle(id int) {
	switch r := t.row(id); {
	case r.damage != nil:
		t.showImage(r.damage.Image.Digest)
	case r.upload != nil:
		t.app.Warn("Only the registry can remove an upload, which it does after 7 days.")
	case !t.choice.Comparison.Old(r.orphan):
		t.app.Warn("This orphan is locked: %s.", t.briefly(r))
	default:
		t.change([]model.Digest{r.orphan.Digest})
	}
}

// showImage goes to where an image is kept or deleted.
func (t *tab) showImage(digest model.Digest) {
	if entries := t.host.Review().Find(model.Target{Digest: digest.String()}); len(entries) > 0 {
		t.host.ShowRevision(entries[0])
		t.app.Tell("This is the damaged image. An image is kept or deleted here, in the Images tab.")
	} else {
		t.app.Warn("That image is newer than the review. Press r in the Images tab.")
	}
}

// These implement screen.RangeSource.

func (t *tab) SelectsRanges() bool { return true }
func (t *tab) KeepRows(ids []int)  { t.setRows(ids, true) }
func (t *tab) MarkRows(ids []int)  { t.setRows(ids, false) }

func (t *tab) Marked(id int) bool {
	orphan := t.row(id).orphan
	return orphan != nil && t.choice.Deletes(orphan)
}

// setRows keeps or deletes the old orphans among the rows.
func (t *tab) setRows(ids []int, keep bool) {
	var changed []model.Digest
	for _, id := range ids {
		if orphan := t.row(id).orphan; orphan != nil && t.choice.Comparison.Old(orphan) && t.choice.Kept[orphan.Digest] != keep {
			changed = append(changed, orphan.Digest)
		}
	}
	t.change(changed)
	t.app.Tell("Changed %s. %s", text.Count(len(changed), "orphan"), screen.UndoHint)
}

func (t *tab) change(digests []model.Digest) {
	if len(digests) > 0 {
		t.undo = append(t.undo, digests)
		t.flip(digests)
	}
}

func (t *tab) undoLast() {
	if len(t.undo) == 0 {
		t.app.Tell("There is nothing to undo.")
		return
	}
	last := len(t.undo) - 1
	t.flip(t.undo[last])
	t.undo = t.undo[:last]
}

func (t *tab) flip(digests []model.Digest) {
	for _, digest := range digests {
		t.choice.Kept[digest] = !t.choice.Kept[digest]
	}
	t.count()
}

func (t *tab) count() {
	t.deleting, t.deletingBytes = 0, 0
	for _, orphan := range t.choice.Comparison.Orphans {
		if t.choice.Deletes(orphan) {
			t.deleting++
			t.deletingBytes += orphan.Size
		}
	}
}
