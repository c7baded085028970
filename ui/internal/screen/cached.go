package screen

import (
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// cachedView is the state of a review that is from the cache.
type cachedView struct {
	taken time.Time
	// progress is that of the read that catches up, and nil once that has failed.
	progress *readProgress
}

// ShowCached is SetHome for a review that was read at an earlier time. It stays
// marked, and refuses to write, until EndCatchUp has had no error.
func (a *App) ShowCached(v View, taken time.Time) {
	a.views, a.cached = []View{v}, &cachedView{taken: taken}
}

func (a *App) ShowsCached() bool { return a.cached != nil }
func (a *App) catchingUp() bool  { return a.cached != nil && a.cached.progress != nil }

// CatchUp reads behind the cached review. The update that read returns is applied
// once the user is at rest, and must lead to EndCatchUp.
func (a *App) CatchUp(read Reader) {
	if a.catchingUp() {
		a.Tell("The cluster is being read already.")
		return
	}
	progress := &readProgress{}
	a.cached.progress = progress
	a.Background(func() Update {
		then, err := read(a.Context, progress.report)
		if err != nil {
			return func() { a.EndCatchUp(err) }
		}
		return func() { a.deferred = then }
	})
}

// EndCatchUp unlocks the review, unless there is an error. That is then the
// error of the first load, until another try succeeds.
func (a *App) EndCatchUp(err error) {
	a.loadErr = err
	if err != nil {
		a.cached.progress = nil
		return
	}
	a.cached, a.loaded = nil, a.Clock.Now()
	a.tellTabsOfLoad()
	if a.tab != 0 {
		a.ShowTab(a.tab)
	}
}

// atRest reports whether the review can be replaced without taking away what the
// user is typing, selecting or reading.
func (a *App) atRest() bool {
	if list, ok := a.top().(*List); a.prompt != nil || ok && list.selecting() {
		return false
	}
	page, explaining := a.top().(*explanation)
	return !a.showsPage() || explaining && a.views[0] == page.list
}

// requireCaughtUp is the guard of every key that writes, and of every live tab. If
// it returns false, it has told the user why.
func (a *App) requireCaughtUp() bool {
	const refusal = "This view is from the cache, and nothing is deleted, saved or restored from it. "
	switch {
	case a.cached == nil:
		return true
	case a.deferred != nil:
		a.Warn(refusal + "Press esc to see the cluster as it is now.")
	case a.catchingUp():
		a.Warn(refusal + "Try again once it has caught up.")
	default:
		a.Warn(refusal + "Press r to read the cluster.")
	}
	return false
}

// cachedStatus marks the header.
func (a *App) cachedStatus() layout.Line {
	state := layout.Danger.Of("could not catch up")
	switch {
	case a.deferred != nil && !a.atRest():
		state = layout.Accent.Of("esc to catch up")
	case a.catchingUp():
		state = layout.Accent.Of(a.spinner() + " catching up")
		if kinds, done := a.cached.progress.latest(); len(kinds) > 0 {
			state.Text += fmt.Sprintf(" %d/%d", done, len(kinds))
		}
	}
	age := text.Age(a.Clock.Now().Sub(a.cached.taken))
	return layout.Line{layout.Caution.Of("CACHED " + age + " ago"), layout.Gap(layout.Gutter), state}
}

// WriteCatchUpFailure says why the cached review could not catch up, if it could not.
func (a *App) WriteCatchUpFailure(s *layout.Block) {
	if a.cached != nil && !a.catchingUp() {
		s.Alert(layout.Danger, "Could not read the cluster, so this is an old view. Press r to try again.\n"+a.loadErr.Error())
	}
}
