// Package historytab is the History tab: past runs, what each removed and why,
// and putting that back.
package historytab

import (
	"context"
	"slices"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// Backend is what the tab needs. Its methods are called in the background.
type Backend interface {
	List(context.Context) history.Listing
	Detail(context.Context, history.Run, history.Query) history.Detail
	// Find searches every run, and stops after the one that reaches limit entries.
	Find(ctx context.Context, query history.Query, limit int) (found []history.Detail, warnings []string)
	// Restore changes nothing without confirm.
	Restore(ctx context.Context, from history.Detail, confirm bool) (history.Restoration, error)
	// OpensFirst reports whether the screen starts on this tab.
	OpensFirst() bool
}

// mostFound bounds a search of every run.
const mostFound = 10_000

var (
	findKey    = keys.New("/", "find a tag or a digest in every run")
	restoreKey = keys.New("R", "restore what this row removed")
)

type tab struct {
	app     *screen.App
	host    tabs.Host
	backend Backend
}

// Add adds the tab, unless there is no backend.
func Add(app *screen.App, host tabs.Host, backend Backend) {
	if backend == nil {
		return
	}
	t := &tab{app: app, host: host, backend: backend}
	app.AddTab(screen.Tab{Number: screen.HistoryTab, Open: t.open, First: backend.OpensFirst(), Live: true})
}

// open reads the history each time, since a run elsewhere may have added to it.
func (t *tab) open() screen.View {
	source := &runs{tab: t, storedNow: t.host.Review().Summary().StoredBytes}
	source.list = &screen.List{App: t.app, Source: source}
	t.app.Await(func() screen.Update {
		listing := t.backend.List(t.app.Context)
		return func() {
			source.listing, source.read = listing, true
			source.Arrange()
		}
	})
	return view{List: source.list, find: t.askWhatToFind}
}

// view is a list that has one order, and no kinds of row to choose between.
type view struct {
	*screen.List
	// find, if set, takes the place of the list's filter.
	find func()
}

func (v view) Actions() []keys.Action {
	actions := slices.DeleteFunc(v.List.Actions(), func(a keys.Action) bool { return a.Is(keys.Show, keys.Sort) })
	if i := slices.IndexFunc(actions, func(a keys.Action) bool { return a.Is(keys.Filter) }); i >= 0 && v.find != nil {
		actions[i] = findKey.Does("find a tag or digest", v.find)
	}
	return actions
}

func (t *tab) askWhatToFind() {
	t.app.Ask(screen.Prompt{Label: "Find:", Help: "Type a part of stream:tag, a pattern such as commit-*, or the start of a digest.", Accept: t.find}, "")
}

func (t *tab) find(typed string) {
	if typed == "" {
		return
	}
	t.app.Await(func() screen.Update {
		found, warnings := t.backend.Find(t.app.Context, history.Search(typed), mostFound)
		source := newEntries(t, "History > /"+typed, found, warnings)
		source.manyRuns, source.empty = true, "No known run removed anything that matches."
		if len(source.rows) >= mostFound {
			source.warnings = append(source.warnings, "older runs were not searched: type more of the name")
		}
		return source.show
	})
}

func writeWarnings(s *layout.Block, warnings []string) {
	if len(warnings) > 0 {
		s.Alert(layout.Caution, warnings[0])
	}
	if more := len(warnings) - 1; more > 0 {
		s.Alert(layout.Caution, "and "+text.Count(more, "more warning")+" ("+keys.Warnings.Name()+")")
	}
}
