package cli

import (
	"context"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
)

// trashTab is the backend of the Trash tab.
type trashTab struct {
	app        *app
	session    *session.Session
	opensFirst bool
}

func (a *app) openTrashTab(ctx context.Context, f *flags.Review) error {
	s, err := a.open(f.Options)
	if err != nil {
		return err
	}
	images := a.screenOf(ctx, s, &f.Run)
	if s.HasTrash() {
		images.Trash = trashTab{app: a, session: s, opensFirst: true}
	}
	return a.showImages(ctx, s, images)
}

func (t trashTab) OpensFirst() bool { return t.opensFirst }

func (t trashTab) Restore(ctx context.Context, items []model.Trashed) (restored int, err error) {
	_, err = t.session.RestoreTrash(ctx, apply.TrashRestoration{
		Select:  func(all []model.Trashed) ([]model.Trashed, error) { return trash.KeysOf(items).Select(all), nil },
		Confirm: true, Restored: func(model.Trashed) { restored++ },
	}, func(model.Event) {})
	return restored, t.app.adaptError(err)
}
