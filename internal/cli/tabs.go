package cli

import (
	"context"
	"io"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// The types here hand a tab the session's functions, with the errors worded as on standard error.

// trashTab is the backend of the Trash tab.
type trashTab struct {
	app        *app
	session    *session.Session
	opensFirst bool
}

func (t trashTab) OpensFirst() bool { return t.opensFirst }

func (t trashTab) Restore(ctx context.Context, items []model.Trashed) (restored int, err error) {
	_, err = t.session.RestoreTrash(ctx, apply.TrashRestoration{
		Select:  func(all []model.Trashed) ([]model.Trashed, error) { return trash.KeysOf(items).Select(all), nil },
		Confirm: true, Restored: func(model.Trashed) { restored++ },
	}, func(model.Event) {})
	return restored, t.app.adaptError(err)
}

// historyTab is the backend of the History tab.
type historyTab struct {
	app        *app
	session    *session.Session
	opensFirst bool
}

func (h historyTab) OpensFirst() bool { return h.opensFirst }

func (h historyTab) List(ctx context.Context) history.Listing { return h.session.History().List(ctx) }

func (h historyTab) Detail(ctx context.Context, run history.Run, query history.Query) history.Detail {
	return h.session.History().Detail(ctx, run, query)
}

func (h historyTab) Find(ctx context.Context, query history.Query, limit int) ([]history.Detail, []string) {
	return h.session.History().Find(ctx, query, limit)
}

func (h historyTab) Restore(ctx context.Context, from history.Detail, confirm bool) (history.Restoration, error) {
	done, err := h.session.Restore(ctx, from, confirm)
	return done, h.app.adaptError(err)
}

// storageTab is the backend of the Storage tab.
type storageTab struct {
	app     *app
	session *session.Session
	first   bool
}

func (t storageTab) Measured() bool   { return t.session.Measured() }
func (t storageTab) OpensFirst() bool { return t.first }

func (t storageTab) CompareLoaded(review *prune.Review) *storage.Comparison {
	return t.session.CompareLoaded(review)
}

func (t storageTab) CompareStorage(ctx context.Context, review *prune.Review, progress func(model.KindStatus)) (*storage.Comparison, error) {
	comparison, err := t.session.CompareStorage(ctx, review, progress)
	return comparison, t.app.adaptError(err)
}

func (t storageTab) OrphanObstacles(choice storage.Choice) []error {
	return seq.MapSlice(t.session.OrphanObstacles(choice), t.app.adaptError)
}

func (t storageTab) DeleteOrphans(ctx context.Context, choice storage.Choice, emit func(model.Event)) (model.Result, error) {
	return adaptRun(t.app, t.session.DeleteOrphans)(ctx, choice, emit)
}

func (storageTab) WriteReport(path string, c *storage.Comparison) error {
	return writeAs(path, func(w io.Writer, form report.Format) error {
		return report.WriteFindings(w, storageReport(c, form), form)
	})
}
