package images

import (
	"context"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) delete(review *prune.Review, counts model.Counts) {
	// A stream is read and written once, however many revisions it loses.
	perRevision := 2 * float64(counts.Streams) / float64(max(1, counts.Revisions))
	var stages []screen.Stage
	for _, s := range []screen.Stage{
		{Step: model.StepCheck},
		{Step: model.StepCatchUp},
		{Step: model.StepTrash},
		{Step: model.StepStreams, Total: counts.Revisions, Cost: perRevision},
		{Step: model.StepCatchUpAgain},
		{Step: model.StepLinks, Total: counts.Links(), Cost: 1},
		{Step: model.StepBlobs, Total: counts.Blobs, Cost: 1},
		{Step: model.StepImages, Total: counts.Images, Cost: 1},
	} {
		if s.Step == model.StepStreams && review.Snapshot().Registry != nil {
			continue // there a tag goes with its manifest
		}
		if s.Step == model.StepTrash && review.Policy().Trash == 0 {
			continue
		}
		if s.Total > 0 || s.Cost == 0 && s.Step != model.StepStreams {
			stages = append(stages, s)
		}
	}
	r.run(review, r.config.Delete, screen.Deletion{ToTrash: review.Policy().Trash > 0 && counts.Revisions > 0, Stages: stages, Bytes: counts.Bytes})
}

// putBack recovers from an unfinished run, and deletes nothing.
func (r *reviewer) putBack() { r.run(r.review, r.config.Recover, screen.Deletion{PutBackOnly: true}) }

func (r *reviewer) run(reviewed *prune.Review, do func(context.Context, *prune.Review, func(model.Event)) (model.Result, error), d screen.Deletion) {
	review := reviewed.Clone()
	d.Do = func(ctx context.Context, emit func(model.Event)) (model.Result, error) { return do(ctx, review, emit) }
	d.Report, d.JournalLabel = r.writeResult, "Journal"
	d.Reload, d.Retry, d.Write = r.reload, r.confirmDelete, r.writePlan
	r.app.StartDeleting(d)
}

func (r *reviewer) writeResult(s *layout.Block, result model.Result, _ []screen.Stage) {
	c := result.Counts
	if result.Trashed > 0 {
		s.Paragraph(layout.Strong, text.Trashed(result)+" Press r and then 4 to see it, or to restore something.")
		c.Revisions = 0
		if c.Images == 0 {
			return
		}
	}
	if c == (model.Counts{}) {
		s.Paragraph(layout.Strong, "Nothing was deleted.")
		return
	}
	if result.Registry != nil {
		s.Paragraph(layout.Strong, "Deleted "+text.Count(c.Revisions, "revision")+" and "+text.Count(c.Images, "manifest")+". Up to "+text.Size(c.Bytes)+" can now be freed.")
		s.Paragraph(layout.Plain, text.Reclaim(*result.Registry))
		s.BlankLine()
		s.Paragraph(layout.Plain, text.Undo(*result.Registry)+":")
		s.Command(r.AdaptCommand("prune-review restore " + text.ShellWord(result.Journal) + " --confirm"))
		return
	}
	s.Paragraph(layout.Strong, "Freed "+text.FreedSize(c.Bytes, r.config.Storage != nil && r.config.Storage.Measured())+". Deleted "+text.Count(c.Revisions, "revision")+", "+text.Count(c.Images, "image")+" and "+text.Count(c.Blobs, "blob")+".")
	switch {
	case result.RestartOwed():
		s.BlankLine()
		s.Paragraph(layout.Caution, text.Restart(result))
		for _, command := range result.RestartCommands {
			s.Command(r.AdaptCommand(command))
		}
	case c.Blobs > 0:
		s.Paragraph(layout.Plain, text.Restart(result))
	case c.Images == 0 && result.Journal != "":
		s.BlankLine()
		s.Paragraph(layout.Plain, "While the images exist, this puts the revisions back:")
		s.Command(r.AdaptCommand("prune-review restore --confirm " + text.ShellWord(result.Journal)))
	}
}
