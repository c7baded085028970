// Package storagetab is the Storage tab: what the registry's storage really
// holds, with its damaged images, and the review of its orphans.
package storagetab

import (
	"context"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// Backend is what the tab needs. Its methods are called in the background.
type Backend interface {
	// CompareLoaded returns nil unless the storage was listed along with this review.
	CompareLoaded(*prune.Review) *storage.Comparison
	CompareStorage(ctx context.Context, review *prune.Review, progress func(model.KindStatus)) (*storage.Comparison, error)
	OrphanObstacles(storage.Choice) []error
	DeleteOrphans(ctx context.Context, choice storage.Choice, emit func(model.Event)) (model.Result, error)
	WriteReport(path string, comparison *storage.Comparison) error
	// Measured reports whether the review's own sizes come from the storage.
	Measured() bool
	// OpensFirst reports whether the screen starts on this tab.
	OpensFirst() bool
}

type tab struct {
	screen.Flat
	app     *screen.App
	host    tabs.Host
	backend Backend

	// choice has no Comparison until the storage is listed. What the user keeps outlasts a listing.
	choice storage.Choice
	// undo holds the orphans that each key has toggled.
	undo [][]model.Digest
	// deleting is what the choice adds up to.
	deleting      int
	deletingBytes int64
	split         storage.Split
	list          *screen.List
	failure       error
}

// Add adds the tab, unless there is no backend.
func Add(app *screen.App, host tabs.Host, backend Backend) {
	if backend == nil {
		return
	}
	t := &tab{app: app, host: host, backend: backend, choice: storage.Choice{Kept: map[model.Digest]bool{}}}
	app.AddTab(screen.Tab{Number: screen.StorageTab, Open: t.open, Badge: t.badge, Loaded: t.loaded, First: backend.OpensFirst(), Live: true})
}

// loaded drops the last listing, since a run may have changed the storage.
func (t *tab) loaded() {
	t.choice.Comparison, t.failure = nil, nil
	review := t.host.Review()
	t.app.Await(func() screen.Update {
		comparison := t.backend.CompareLoaded(review)
		return func() { t.adopt(comparison) }
	})
}

func (t *tab) adopt(comparison *storage.Comparison) {
	t.choice.Comparison, t.split = comparison, storage.Split{}
	if comparison != nil {
		t.list = &screen.List{App: t.app, Source: t}
		t.Arrange()
		t.count()
	}
}

func (t *tab) badge() layout.Span {
	if c := t.choice.Comparison; c != nil && len(c.Damaged) > 0 {
		return layout.Danger.Of(text.Number(len(c.Damaged)) + "!")
	}
	return layout.Span{}
}

func (t *tab) open() screen.View {
	comparison, review := t.choice.Comparison, t.host.Review()
	if comparison == nil {
		return &screen.Page{Title: "Storage", Note: "not listed", Live: t.writeInvitation,
			Keys: []keys.Action{keys.Open.Does("list the storage", t.listStorage), t.app.Back(), t.app.Help()}}
	}
	t.app.Await(func() screen.Update {
		split := comparison.Split(review)
		return func() { t.split = split }
	})
	return t.list
}

func (t *tab) writeInvitation(s *layout.Block) {
	s.BlankLine()
	if t.failure != nil {
		s.Alert(layout.Danger, t.failure.Error())
		s.BlankLine()
	}
	s.Paragraph(layout.Plain, "The other tabs count what the Images record. Only the storage itself shows the blobs that "+
		"failed pushes and failed prunes have left behind, and the images that have lost a layer.")
	s.BlankLine()
	s.Paragraph(layout.Strong, "Press enter to list it. That changes nothing, and can take minutes on a large registry.")
}

func (t *tab) listStorage() {
	review := t.host.Review().Clone()
	t.app.Load(func(ctx context.Context, progress func(model.KindStatus)) (screen.Update, error) {
		comparison, err := t.backend.CompareStorage(ctx, review, progress)
		return func() {
			t.failure = err
			t.adopt(comparison)
			t.app.ShowTab(screen.StorageTab)
		}, nil
	})
}

func (t *tab) writeReport() {
	t.app.AskToWrite("report", "storage.json", func() func(string) error {
		comparison := t.choice.Comparison
		return func(path string) error { return t.backend.WriteReport(path, comparison) }
	})
}
