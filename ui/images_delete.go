package ui

import (
	"cmp"
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (r *imageReview) summarise() {
	review, width := r.review, r.app.width
	failed := r.registry != nil && r.registry.err != nil
	r.app.await(func() update {
		var again *registryCheck
		if failed { // the user may have logged in since
			again = &registryCheck{true, r.CheckRegistry(r.app.ctx, review.Snapshot())}
		}
		summary, loss, found := newPlanSummary(review), review.Loss(), r.Obstacles(review)
		unfinished := r.Unfinished != nil && r.Unfinished()
		c := newConfirmation(r.app, width, func(s *sheet) {
			if unfinished {
				s.skip()
				s.say(caution, "An earlier run did not finish. This one first puts back what that run removed and is needed.")
			}
			summary.write(s)
		})
		return func() {
			r.registry = cmp.Or(again, r.registry)
			keys := []action{{keyWrite, "write the plan", r.writePlan}}
			if len(r.unread) > 0 {
				keys = append(keys, action{keyKinds, "kinds", r.showKinds})
			}
			c.open(func() []string { return r.obstacles(found, summary.counts == model.Counts{} && !unfinished, loss) }, func() { r.delete(summary.counts) }, keys...)
		}
	})
}

func (r *imageReview) obstacles(found []error, nothingToDo bool, loss model.Loss) (obstacles []string) {
	if r.Delete == nil {
		return []string{"This review cannot delete."}
	}
	for _, err := range found {
		obstacles = append(obstacles, err.Error())
	}
	if r.registry != nil && r.registry.err != nil {
		obstacles = append(obstacles, r.registry.err.Error())
	}
	if r.Refuse != nil {
		if err := r.Refuse(r.review.Summary()); err != nil {
			obstacles = append(obstacles, err.Error())
		}
	}
	if r.RefuseLoss != nil {
		if err := r.RefuseLoss(loss); err != nil {
			obstacles = append(obstacles, err.Error())
		}
	}
	if nothingToDo {
		obstacles = append(obstacles, "The plan deletes nothing. Press b in the list to see what keeps the bytes.")
	}
	return r.adaptAll(obstacles)
}

// unreadKinds stands in for Obstacles in a program that sets none.
func unreadKinds(review *prune.Review) []error {
	unread := review.Snapshot().Unread()
	if len(unread) == 0 {
		return nil
	}
	message := "Cannot tell which images are in use: listing " + kindName(unread[0]) + " " + unread[0].Problem
	if len(unread) > 1 {
		message += ", and " + text.Count(len(unread)-1, "more kind") + " failed"
	}
	message += ". Grant what `prune-review rbac` prints, use --scan=workloads or --skip-kind, or press K to accept the risk here."
	return []error{errors.New(message)}
}

func (r *imageReview) delete(counts model.Counts) {
	// A stream is read and written once, however many revisions it loses.
	perRevision := 2 * float64(counts.Streams) / float64(max(1, counts.Revisions))
	var stages []stage
	for _, s := range []stage{
		{step: model.StepCheck},
		{step: model.StepCatchUp},
		{step: model.StepStreams, total: counts.Revisions, cost: perRevision},
		{step: model.StepCatchUpAgain},
		{step: model.StepLinks, total: counts.Links(), cost: 1},
		{step: model.StepBlobs, total: counts.Blobs, cost: 1},
		{step: model.StepImages, total: counts.Images, cost: 1},
	} {
		if s.total > 0 || s.cost == 0 && s.step != model.StepStreams {
			stages = append(stages, s)
		}
	}
	review := r.review.Clone()
	r.app.startDeleting(deletion{
		stages: stages, bytes: counts.Bytes, report: r.writeResult, record: "Journal", reload: r.reload,
		retry: r.summarise, write: r.writePlan,
		do: func(ctx context.Context, emit func(model.Event)) (model.Result, error) {
			return r.Delete(ctx, review, emit)
		},
	})
}

func (r *imageReview) writeResult(s *sheet, result model.Result) {
	c := result.Counts
	if c == (model.Counts{}) {
		s.say(strong, "Nothing was deleted.")
		return
	}
	s.say(strong, "Freed "+text.Size(c.Bytes)+". Deleted "+text.Count(c.Revisions, "revision")+", "+text.Count(c.Images, "image")+" and "+text.Count(c.Blobs, "blob")+".")
	switch {
	case result.RestartOwed():
		s.skip()
		s.say(caution, text.Restart(result))
		for _, command := range result.RestartCommands {
			s.command(r.adaptCommand(command))
		}
	case c.Blobs > 0:
		s.say(plain, text.Restart(result))
	case c.Images == 0 && result.Journal != "":
		s.skip()
		s.say(plain, "While the images exist, this puts the revisions back:")
		s.command(r.adaptCommand("prune-review restore --confirm " + text.ShellWord(result.Journal)))
	}
}
