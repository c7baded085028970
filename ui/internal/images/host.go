package images

import (
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
	"strings"
)

var _ tabs.Host = (*reviewer)(nil)

func (r *reviewer) Review() *prune.Review { return r.review }
func (r *reviewer) Version() int          { return r.version }

func (r *reviewer) AdaptCommand(command string) string {
	return strings.Trim(r.adapt("`"+command+"`"), "`")
}

func (r *reviewer) Capacity() int64 {
	if r.config.Capacity == nil || r.app.ShowsCached() {
		return 0
	}
	return r.config.Capacity()
}

func (r *reviewer) Goal() int64 {
	return suggest.Goal{Bytes: r.config.Goal, Percent: r.config.GoalPercent}.ToFree(r.review.Summary().StoredBytes, r.Capacity())
}

func (r *reviewer) SetGoal(bytes int64) { r.config.Goal, r.config.GoalPercent = bytes, 0 }

func (r *reviewer) SetPolicy(policy model.Policy, then func()) {
	review, options := r.review, r.listOptions()
	r.app.Await(func() screen.Update {
		next, err := r.redecide(review.WithPolicy(policy))
		if err != nil {
			return func() { r.app.Warn("Nothing was changed: %v", err) }
		}
		analysed, listed := r.analyse(next), newListing(r.app.Context, next, options)
		return func() {
			cursor, _ := r.list.Current()
			r.setReview(next)
			r.analysis = analysed
			r.display(listed, cursor)
			then()
		}
	})
}

func (r *reviewer) Reload() {
	tab := r.app.CurrentTab()
	r.reloadThen(func() { r.app.ShowTab(tab) })
}

func (r *reviewer) ShowRevision(e prune.Entry) {
	r.app.Home()
	r.opened, r.list.Filter, r.list.Show = r.review.Row(e).Group, "", int(everything)
	r.relist(int(e))
}

func (r *reviewer) ShowFilter(filter string) {
	r.app.Home()
	r.opened, r.list.Filter, r.list.Show = prune.Cluster, filter, int(everything)
	r.relist(screen.NoRow)
}

func (r *reviewer) ReviewActions() []keys.Action {
	return []keys.Action{keys.Delete.Does("delete…", r.confirmDelete), keys.Write.Does("", r.writePlan), keys.Reload.Does("", r.Reload)}
}
