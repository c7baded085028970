package screen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// TabNumber is a tab's key, whichever other tabs there are.
type TabNumber int

const (
	ImagesTab TabNumber = iota + 1
	WorkloadsTab
	FreeMoreTab
	TrashTab
	HistoryTab
	AuditTab
	StorageTab
)

func (n TabNumber) String() string {
	return [...]string{"", "Images", "Workloads", "Free more", "Trash", "History", "Audit", "Storage"}[n]
}

// Tab is a view that a number opens. It lies on the app's home, which is the
// first tab, so esc leads there.
type Tab struct {
	Number TabNumber
	// Open is called each time that the user comes to the tab. It must be quick:
	// slow work goes to App.Await or App.Background.
	Open func() View
	// Badge follows the tab's name, and is drawn on every frame. It may be nil.
	Badge func() layout.Span
	// Loaded is called after each load of the review. It may be nil.
	Loaded func()
	// First is set if the screen starts on this tab.
	First bool
	// Live is set for a tab that reads or changes more than the review. A review
	// from the cache refuses to open it.
	Live bool
}

func (a *App) AddTab(tab Tab) {
	a.tabs = append(a.tabs, tab)
	slices.SortFunc(a.tabs, func(a, b Tab) int { return int(a.Number - b.Number) })
}

func (a *App) HasTab(number TabNumber) bool {
	return slices.ContainsFunc(a.tabs, func(t Tab) bool { return t.Number == number })
}

// FirstTab returns the tab that the screen starts on.
func (a *App) FirstTab() TabNumber {
	if i := slices.IndexFunc(a.tabs, func(t Tab) bool { return t.First }); i >= 0 {
		return a.tabs[i].Number
	}
	return ImagesTab
}

func (a *App) CurrentTab() TabNumber { return max(a.tab, ImagesTab) }

// ShowTab closes every view, and opens a tab.
func (a *App) ShowTab(number TabNumber) {
	i := slices.IndexFunc(a.tabs, func(t Tab) bool { return t.Number == number })
	if i < 0 {
		a.Tell("This review has no %s tab.", number)
		return
	}
	if a.tabs[i].Live && !a.requireCaughtUp() {
		return
	}
	a.Home()
	if open := a.tabs[i].Open; open != nil {
		a.Push(open())
		a.tab = number
	}
}

func (a *App) tellTabsOfLoad() {
	for _, tab := range a.tabs {
		if tab.Loaded != nil {
			tab.Loaded()
		}
	}
}

// tabActions has no keys while something loads, or until the result of a run
// has been left: the review behind it is out of date.
func (a *App) tabActions() (actions []keys.Action) {
	if len(a.tabs) == 0 || slices.ContainsFunc(a.views, blocksTabs) {
		return nil
	}
	for number := ImagesTab; number <= StorageTab; number++ {
		actions = append(actions, keys.Digit(int(number)).Does("", func() { a.ShowTab(number) }))
	}
	step := func(by int) func() {
		return func() {
			tabs := slices.DeleteFunc(slices.Clone(a.tabs), func(t Tab) bool { return t.Live && a.ShowsCached() })
			at := slices.IndexFunc(tabs, func(t Tab) bool { return t.Number == a.CurrentTab() })
			a.ShowTab(tabs[(at+by+len(tabs))%len(tabs)].Number)
		}
	}
	return append(actions, keys.NextTab.Does("", step(1)), keys.PreviousTab.Does("", step(-1)))
}

func blocksTabs(v View) bool {
	switch v.(type) {
	case *loading, *run:
		return true
	}
	return false
}

// shorten cuts a name to its first four letters, or to none, if it has more than most.
func shorten(name string, most int) string {
	if len(name) <= most {
		return name
	}
	return name[:min(4, most)]
}

// tabBar names the tabs. Where room is short, it cuts the names of those that are not open.
func (a *App) tabBar(room int) (bar layout.Line) {
	for _, letters := range []int{len("Workloads"), 7, 5, 0} {
		bar, a.places.tabEnds = nil, nil
		for _, tab := range a.tabs {
			number, name := strconv.Itoa(int(tab.Number)), tab.Number.String()
			short := strings.TrimPrefix(shorten(name, letters)+" ", " ")
			switch {
			case tab.Number == a.CurrentTab():
				bar = append(bar, layout.Selected.Of(" "+number+" "+name+" "))
			case tab.Live && a.ShowsCached():
				bar = append(bar, layout.Faint.Of(" "+number+" "+short))
			default:
				bar = append(bar, layout.Accent.Of(" "+number+" "), layout.Plain.Of(short))
			}
			if tab.Badge != nil && !a.loaded.IsZero() {
				if badge := tab.Badge(); badge.Text != "" {
					bar = append(bar, badge, layout.Gap(1))
				}
			}
			a.places.tabEnds = append(a.places.tabEnds, bar.Width())
		}
		if bar.Width() <= room {
			break
		}
	}
	return bar
}
