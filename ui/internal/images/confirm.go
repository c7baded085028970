package images

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) confirmDelete() {
	review, width := r.review, r.app.BodyWidth()
	registryFailed := r.registry.failed()
	r.app.Await(func() screen.Update {
		var again *registryCheck
		if registryFailed { // the user may have logged in since
			again = &registryCheck{done: true, err: r.config.CheckRegistry(r.app.Context, review.Snapshot())}
		}
		summary, found := newPlanSummary(review), r.findObstacles(review)
		unfinished := r.config.Unfinished != nil && r.config.Unfinished()
		needed := neededInTrash(review)
		nothingToDo := summary.isEmpty() && !unfinished && needed == 0
		c := screen.NewConfirmation(r.app, width, func(s *layout.Block) {
			if unfinished {
				s.BlankLine()
				s.Paragraph(layout.Caution, "An earlier run did not finish. This one first puts back what that run removed and is needed.")
			}
			summary.write(s, func() { r.writeTrashNotes(s, summary, needed) })
		})
		r.offerTrash(c, summary.policy)
		if unfinished && r.config.Recover != nil {
			c.PutBack = r.putBack
		}
		return func() {
			r.registry = cmp.Or(again, r.registry)
			actions := []keys.Action{keys.Write.Does("write the plan", r.writePlan)}
			if len(r.analysis.unread) > 0 {
				actions = append(actions, keys.Kinds.Does("kinds", r.showKinds))
			}
			c.Open(func() []string { return r.obstacles(found, nothingToDo) }, func() { r.delete(r.review, summary.counts) }, actions...)
		}
	})
}

// findObstacles asks the caller what stops the deletion. For a program that sets
// no Obstacles, an unread kind does.
func (r *reviewer) findObstacles(review *prune.Review) (found []string) {
	unread := review.Snapshot().Unread()
	if r.config.Obstacles != nil {
		for _, err := range r.config.Obstacles(review) {
			found = append(found, err.Error())
		}
		if len(found) > 0 && len(unread) > 0 && r.config.Skip != nil {
			found = append(found, "Press K to accept the risk of an unread kind here.")
		}
	} else if len(unread) > 0 {
		found = append(found, r.adapt(describeUnread(unread)))
	}
	return found
}

func describeUnread(unread []model.KindStatus) string {
	message := "Cannot tell which images are in use: listing " + text.Kind(unread[0]) + " " + unread[0].Problem
	if len(unread) > 1 {
		message += ", and " + text.Count(len(unread)-1, "more kind") + " failed"
	}
	return message + ". Grant what `prune-review rbac` prints, use --scan=workloads or --skip-kind, or press K to accept the risk here."
}

// obstacles adds those that may change while the confirmation is open.
func (r *reviewer) obstacles(found []string, nothingToDo bool) []string {
	if r.config.Delete == nil {
		return []string{"This review cannot delete."}
	}
	obstacles := slices.Clone(found)
	if r.registry.failed() {
		obstacles = append(obstacles, r.adapt(r.registry.err.Error()))
	}
	if r.config.Refuse != nil {
		if err := r.config.Refuse(r.review.Summary()); err != nil {
			obstacles = append(obstacles, r.adapt(err.Error()))
		}
	}
	if nothingToDo {
		obstacles = append(obstacles, "The plan deletes nothing. Press b in the list to see what keeps the bytes.")
	}
	return obstacles
}

func (r *reviewer) writePlan() {
	if r.config.WritePlan == nil {
		r.app.Warn("This review cannot be written to a file.")
		return
	}
	r.app.AskToWrite("plan", "plan.json", func() func(string) error {
		review, goal := r.review, r.Goal()
		return func(path string) error {
			plan := review.Plan()
			plan.Goal = goal
			return r.config.WritePlan(path, plan)
		}
	})
}
