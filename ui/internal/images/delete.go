package images

import (
	"cmp"
	"context"
	"errors"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) confirmDelete() {
	review, width := r.review, r.app.Width
	failed := r.registry != nil && r.registry.err != nil
	r.app.Await(func() screen.Update {
		var again *registryCheck
		if failed { // the user may have logged in since
			again = &registryCheck{true, r.config.CheckRegistry(r.app.Context, review.Snapshot())}
		}
		summary, loss, found := newPlanSummary(review), review.Loss(), r.config.Obstacles(review)
		unfinished := r.config.Unfinished != nil && r.config.Unfinished()
		c := screen.NewConfirmation(r.app, width, func(s *layout.Block) {
			if unfinished {
				s.BlankLine()
				s.Paragraph(layout.Caution, "An earlier run did not finish. This one first puts back what that run removed and is needed.")
			}
			summary.write(s)
		})
		return func() {
			r.registry = cmp.Or(again, r.registry)
			actions := []keys.Action{keys.Write.Does("write the plan", r.writePlan)}
			if len(r.analysis.unread) > 0 {
				actions = append(actions, keys.Kinds.Does("kinds", r.showKinds))
			}
			c.Open(func() []string { return r.obstacles(found, summary.counts == model.Counts{} && !unfinished, loss) }, func() { r.delete(summary.counts) }, actions...)
		}
	})
}

func (r *reviewer) obstacles(found []error, nothingToDo bool, loss model.Loss) (obstacles []string) {
	if r.config.Delete == nil {
		return []string{"This review cannot delete."}
	}
	for _, err := range found {
		obstacles = append(obstacles, err.Error())
	}
	if r.registry != nil && r.registry.err != nil {
		obstacles = append(obstacles, r.registry.err.Error())
	}
	if r.config.Refuse != nil {
		if err := r.config.Refuse(r.review.Summary()); err != nil {
			obstacles = append(obstacles, err.Error())
		}
	}
	if r.config.RefuseLoss != nil {
		if err := r.config.RefuseLoss(loss); err != nil {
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
	message := "Cannot tell which images are in use: listing " + text.Kind(unread[0]) + " " + unread[0].Problem
	if len(unread) > 1 {
		message += ", and " + text.Count(len(unread)-1, "more kind") + " failed"
	}
	message += ". Grant what `prune-review rbac` prints, use --scan=workloads or --skip-kind, or press K to accept the risk here."
	return []error{errors.New(message)}
}

func (r *reviewer) delete(counts model.Counts) {
	// A stream is read and written once, however many revisions it loses.
	perRevision := 2 * float64(counts.Streams) / float64(max(1, counts.Revisions))
	var stages []screen.Stage
	for _, s := range []screen.Stage{
		{Step: model.StepCheck},
		{Step: model.StepCatchUp},
		{Step: model.StepStreams, Total: counts.Revisions, Cost: perRevision},
		{Step: model.StepCatchUpAgain},
		{Step: model.StepLinks, Total: counts.Links(), Cost: 1},
		{Step: model.StepBlobs, Total: counts.Blobs, Cost: 1},
		{Step: model.StepImages, Total: counts.Images, Cost: 1},
	} {
		if s.Total > 0 || s.Cost == 0 && s.Step != model.StepStreams {
			stages = append(stages, s)
		}
	}
	review := r.review.Clone()
	r.app.StartDeleting(screen.Deletion{
		Stages: stages, Bytes: counts.Bytes, Report: r.writeResult, JournalLabel: "Journal", Reload: r.reload,
		Retry: r.confirmDelete, Write: r.writePlan,
		Do: func(ctx context.Context, emit func(model.Event)) (model.Result, error) {
			return r.config.Delete(ctx, review, emit)
		},
	})
}

func (r *reviewer) writeResult(s *layout.Block, result model.Result, _ []screen.Stage) {
	c := result.Counts
	if c == (model.Counts{}) {
		s.Paragraph(layout.Strong, "Nothing was deleted.")
		return
	}
	s.Paragraph(layout.Strong, "Freed "+text.Size(c.Bytes)+". Deleted "+text.Count(c.Revisions, "revision")+", "+text.Count(c.Images, "image")+" and "+text.Count(c.Blobs, "blob")+".")
	switch {
	case result.RestartOwed():
		s.BlankLine()
		s.Paragraph(layout.Caution, text.Restart(result))
		for _, command := range result.RestartCommands {
			s.Command(r.adaptCommand(command))
		}
	case c.Blobs > 0:
		s.Paragraph(layout.Plain, text.Restart(result))
	case c.Images == 0 && result.Journal != "":
		s.BlankLine()
		s.Paragraph(layout.Plain, "While the images exist, this puts the revisions back:")
		s.Command(r.adaptCommand("prune-review restore --confirm " + text.ShellWord(result.Journal)))
	}
}
