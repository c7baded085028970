// Package trashtab is the Trash tab: what waits there under its old name, the
// bytes that will come back and when, and putting it back.
package trashtab

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// Backend is what the tab needs. Restore is called in the background.
type Backend interface {
	// Restore returns how many came back, even with an error.
	Restore(context.Context, []model.Trashed) (int, error)
	// OpensFirst reports whether the screen starts on this tab.
	OpensFirst() bool
}

type tab struct {
	screen.Flat
	app     *screen.App
	host    tabs.Host
	backend Backend
	list    *screen.List

	items []model.Trashed
	// total sums up the rows in view.
	total string
}

// Add adds the tab, unless there is no backend.
func Add(app *screen.App, host tabs.Host, backend Backend) {
	if backend == nil {
		return
	}
	t := &tab{app: app, host: host, backend: backend}
	t.list = &screen.List{App: app, Source: t}
	app.AddTab(screen.Tab{Number: screen.TrashTab, Open: t.open, Badge: t.badge, Loaded: t.loaded, First: backend.OpensFirst(), Live: true})
}

func (t *tab) open() screen.View { return t.list }

func (t *tab) loaded() {
	review := t.host.Review()
	if len(t.items) == 0 && len(review.Snapshot().State.Trash) == 0 {
		return
	}
	t.app.Await(func() screen.Update {
		items := slices.DeleteFunc(review.Trash(), func(item model.Trashed) bool { return item.Status == model.TrashReturned })
		return func() {
			t.items = items
			t.Arrange()
		}
	})
}

func (t *tab) badge() layout.Span {
	if len(t.items) == 0 {
		return layout.Span{}
	}
	return layout.Faint.Of(text.Number(len(t.items)))
}

var orders = []struct {
	name    string
	compare func(a, b *model.Trashed) int
}{
	{"expiry", func(a, b *model.Trashed) int { return a.Until.Compare(b.Until) }},
	{"bytes", func(a, b *model.Trashed) int { return cmp.Compare(b.Frees, a.Frees) }},
	{"name", func(a, b *model.Trashed) int {
		return cmp.Or(a.Stream.Compare(b.Stream), cmp.Compare(a.Tag(), b.Tag()))
	}},
}

// views are what f shows in turn. The first shows every status.
var views = []model.TrashStatus{"", model.TrashNeeded, model.TrashExpired}

func (t *tab) view() model.TrashStatus { return views[t.list.Show%len(views)] }

func (t *tab) Arrange() {
	query, now := screen.ParseQuery(t.list.Filter), t.host.Review().Snapshot().Taken
	var rows []int
	for id, item := range t.items {
		if t.view() != "" && item.Status != t.view() {
			continue
		}
		words := strings.ToLower(strings.Join([]string{text.TrashedName(item), item.Digest.String(), item.User, item.Reason}, " "))
		if query.MatchesMeasured(now.Sub(item.Trashed), item.Frees, func(word int) bool { return query.InText(word, words) }) {
			rows = append(rows, id)
		}
	}
	order := orders[t.list.Order%len(orders)]
	slices.SortStableFunc(rows, func(a, b int) int { return order.compare(&t.items[a], &t.items[b]) })
	t.total = text.TrashTotal(t.itemsOf(rows), now)
	t.list.Replace(rows, t.list.FollowedRow())
}

func (t *tab) itemsOf(rows []int) []model.Trashed {
	return seq.MapSlice(rows, func(id int) model.Trashed { return t.items[id] })
}
