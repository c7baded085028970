package historytab

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// restore shows what would come back, and asks. It calls chosen in the background.
func (t *tab) restore(run history.Run, chosen func() []history.Entry) {
	if !tabs.MayRestore(t.app) {
		return
	}
	t.app.Await(func() screen.Update {
		from := history.Detail{Run: run, Entries: slices.DeleteFunc(chosen(), func(e history.Entry) bool { return e.ImageDeleted })}
		if len(from.Entries) == 0 {
			return func() { t.app.Warn("Nothing can come back: the run left no image of it. Only a push brings it back.") }
		}
		write := func(ctx context.Context) (restored, refused int, err error) {
			done, err := t.backend.Restore(ctx, from, true)
			return len(done.Names), len(done.Refused), err
		}
		preview, err := t.backend.Restore(t.app.Context, from, false)
		return func() {
			switch {
			case err != nil:
				t.app.Warn("Cannot restore: %v", err)
			case len(preview.Names)+len(preview.Refused) == 0:
				t.app.Tell("There is nothing to restore: it is back already, or has left the trash.")
			default:
				tabs.Restoration{Names: preview.Names, Refused: preview.Refused, Do: write}.Ask(t.app, t.host)
			}
		}
	})
}
