package storagetab

import (
	"context"
	"maps"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (t *tab) confirmDelete() {
	choice := storage.Choice{Comparison: t.choice.Comparison, Kept: maps.Clone(t.choice.Kept)}
	count, bytes, width := t.deleting, t.deletingBytes, t.app.BodyWidth()
	t.app.Await(func() screen.Update {
		obstacles := seq.MapSlice(t.backend.OrphanObstacles(choice), error.Error)
		if count == 0 {
			obstacles = []string{"No orphan is marked for deletion."}
		}
		confirmation := screen.NewConfirmation(t.app, width, func(s *layout.Block) { writeSummary(s, choice.Comparison, count, bytes) })
		return func() {
			confirmation.Open(func() []string { return obstacles }, func() { t.delete(choice, count, bytes) })
		}
	})
}

func writeSummary(s *layout.Block, c *storage.Comparison, count int, bytes int64) {
	s.BlankLine()
	s.Alert(layout.Danger, "This cannot be undone.")
	s.BlankLine()
	s.Paragraph(layout.Strong, "Deletes "+text.Count(count, "orphan")+", and frees "+text.Size(bytes)+" of "+text.Size(c.StoredBytes+c.UploadBytes)+".")
	s.Item(layout.Plain, "No image records them, and no push has uploaded or mounted one for "+model.Duration(c.MinAge).String()+". Both are checked again first.")
	if staying := len(c.Orphans) - count; staying > 0 {
		s.Item(layout.Plain, "It keeps "+text.Count(staying, "orphan")+", "+text.Size(c.OrphanBytes-bytes)+": the recent ones, and those that you keep.")
	}
	s.BlankLine()
	s.Paragraph(layout.Plain, "This includes rows that a filter hides. It deletes no image: the plan of the Images tab is not carried out.")
}

func (t *tab) delete(choice storage.Choice, count int, bytes int64) {
	unsaved := t.app.Unsaved // the changes to the images are no part of this run
	back := func(then func()) func() {
		return func() {
			t.app.Unsaved = unsaved
			t.app.ShowTab(screen.StorageTab)
			then()
		}
	}
	t.app.StartDeleting(screen.Deletion{
		Stages: []screen.Stage{{Step: model.StepCheck}, {Step: model.StepCatchUp}, {Step: model.StepBlobs, Total: count, Cost: 1}},
		Bytes:  bytes, JournalLabel: "Journal", Report: t.writeResult,
		Do: func(ctx context.Context, emit func(model.Event)) (model.Result, error) {
			return t.backend.DeleteOrphans(ctx, choice, emit)
		},
		Reload: back(t.listStorage), Retry: back(t.confirmDelete), Write: t.writeReport,
	})
}

func (t *tab) writeResult(s *layout.Block, result model.Result, _ []screen.Stage) {
	s.Paragraph(layout.Strong, "Freed "+text.Size(result.Counts.Bytes)+". Deleted "+text.Count(result.Counts.Blobs, "orphan")+".")
	if !result.RestartOwed() {
		s.Paragraph(layout.Plain, text.Restart(result))
		return
	}
	s.BlankLine()
	s.Paragraph(layout.Caution, text.Restart(result))
	for _, command := range result.RestartCommands {
		s.Command(t.host.AdaptCommand(command))
	}
}
