package cli

import (
	"context"
	"io"

	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// storageTab hands the Storage tab the session's functions, with the errors worded as on standard error.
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
