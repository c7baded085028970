// Package workloads is the tab that shows who holds images, in what state, and
// what each workload alone costs.
package workloads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// tab is the source of the list of workloads. A row is a position in workloads.
type tab struct {
	app  *screen.App
	host tabs.Host
	list *screen.List
	// version is that of the review from which the workloads were made, or -1.
	version   int
	working   bool
	workloads []prune.Workload
	// searched has the text in which the filter looks, for each workload.
	searched  []string
	idleBytes int64
	// namespaceWidth and nameWidth are those of the longest in the list.
	namespaceWidth, nameWidth int
}

// Add gives the app its Workloads tab.
func Add(app *screen.App, host tabs.Host) {
	t := &tab{app: app, host: host, version: -1}
	t.list = &screen.List{App: app, Source: t}
	app.AddTab(screen.Tab{Number: screen.WorkloadsTab, Open: t.open, Loaded: t.forget})
}

// forget drops the workloads, whose rows name the entries of an earlier review.
func (t *tab) forget() {
	t.workloads, t.searched = nil, nil
	t.list.Replace(nil, screen.NoRow)
}

func (t *tab) open() screen.View {
	review, version := t.host.Review(), t.host.Version()
	if version == t.version {
		return t.list
	}
	t.forget()
	t.version, t.working = version, true
	t.app.Await(func() screen.Update {
		workloads := review.Workloads()
		idleBytes, _ := review.IdleCost()
		searched := make([]string, len(workloads))
		for i, w := range workloads {
			searched[i] = strings.ToLower(w.Namespace + " " + name(w) + " " + stateWord(w) + " " + text.WorkloadState(w.Workload, review.Snapshot().Taken))
		}
		return func() {
			t.workloads, t.searched, t.idleBytes, t.working = workloads, searched, idleBytes, false
			t.Arrange()
		}
	})
	return t.list
}

// orders are what s cycles through. The workloads come sorted in the first.
var orders = []struct {
	name    string
	compare func(a, b *prune.Workload) int
}{
	{"size", nil},
	{"name", func(a, b *prune.Workload) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}},
	{"pods", func(a, b *prune.Workload) int { return cmp.Compare(b.Pods, a.Pods) }},
}

func (t *tab) onlyIdle() bool { return t.list.Show%2 == 1 }

func (t *tab) Arrange() {
	if t.working {
		return
	}
	var rows []int
	t.namespaceWidth, t.nameWidth = len("NAMESPACE"), len("WORKLOAD")
	query := screen.ParseQuery(t.list.Filter)
	for i := range t.workloads {
		w := &t.workloads[i]
		matches := query.MatchesMeasured(0, w.Frees, func(word int) bool { return query.InText(word, t.searched[i]) })
		if matches && (!t.onlyIdle() || w.State != model.StateActive) {
			rows = append(rows, i)
			t.namespaceWidth, t.nameWidth = max(t.namespaceWidth, len(w.Namespace)), max(t.nameWidth, len(w.Kind)+len("/")+len(w.Name)+len(w.Source))
		}
	}
	if compare := orders[t.list.Order%len(orders)].compare; compare != nil {
		slices.SortStableFunc(rows, func(a, b int) int { return compare(&t.workloads[a], &t.workloads[b]) })
	}
	t.list.Replace(rows, t.list.FollowedRow())
}

func (t *tab) Opens(int) bool { return true }
func (t *tab) Nested() bool   { return false }
func (t *tab) Up()            {}

func (t *tab) Open(id int) { t.app.Push(&holdings{tab: t, workload: t.workloads[id]}) }

func (t *tab) RowActions() []keys.Action  { return nil }
func (t *tab) ListActions() []keys.Action { return t.host.ReviewActions() }
