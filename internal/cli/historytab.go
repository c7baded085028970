package cli

import (
	"context"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/session"
)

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
