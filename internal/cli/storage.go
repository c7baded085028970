package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/storage/locate"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// shownOrphans is how many orphans and uploads are named when no report was asked for.
const shownOrphans = 10

func (a *app) storageCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "storage",
		Short: "Compare the registry's storage with its Images, and delete orphans",
		Long: `Compare the registry's storage with its Images, and delete orphans.

It only reads the storage; --confirm deletes the old orphans through the
registry. It exits 2 if an image is damaged.

  orphan   a stored blob that no Image records
  damaged  a pushed Image that lacks a blob
  upload   what is left of a push that did not finish`,
		Example: `  prune-review storage
  prune-review storage --storage s3://registry-bucket -o json
  prune-review storage --storage pod --confirm --pause-pushes`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.storage(cmd.Context(), &f) },
	}
	f.Run.RegisterForOrphans(cmd)
	f.Storage.Register(cmd, "list")
	f.Source.Register(cmd, false)
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) storage(ctx context.Context, f *flags.Review) error {
	f.Storage.Name, f.Run.StorageFirst = cmp.Or(f.Storage.Name, locate.Auto), true
	if a.terminal && !f.Run.Headless() {
		return a.review(ctx, &f.Run, f.Options)
	}
	s, review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	comparison := s.CompareLoaded(review)
	if err := a.printComparison(comparison, comparison.Split(review), f.Run.Output); err != nil {
		return err
	}
	choice := storage.Choice{Comparison: comparison}
	if f.Run.Confirm {
		err = a.deleteOrphans(ctx, s, choice, f.Run.Output)
	} else {
		a.warn(s.Pending(ctx)...)
		a.printOrphansDryRun(s, choice)
	}
	if err == nil && len(comparison.Damaged) > 0 {
		return errFindings
	}
	return err
}

func (a *app) printComparison(c *storage.Comparison, split storage.Split, form report.Format) error {
	if form != "" {
		return a.printReport(storageReport(c, form), form)
	}
	for _, part := range split.Parts() {
		a.say("%-10s %10s  %s", part.Name, text.Size(part.Bytes), part.Meaning)
	}
	a.say("%-10s %10s", "stored", text.Size(split.Total()))
	a.say("")
	return a.printReport(c.Report(shownOrphans), report.Table)
}

func storageReport(c *storage.Comparison, form report.Format) model.Report {
	findings := c.Report(storage.MostReported)
	if form == report.JSON || form == report.YAML {
		c.AddBytes(&findings)
	}
	return findings
}

func (a *app) printOrphansDryRun(s *session.Session, choice storage.Choice) {
	blobs := choice.Blobs()
	if len(blobs) == 0 {
		return
	}
	a.note("Add --confirm to delete %s older than %s, and free %s.", text.Count(len(blobs), "orphan"), model.Duration(choice.Comparison.MinAge), text.Size(storage.Bytes(blobs)))
	a.printPreflight(nil, s.OrphanObstacles(choice))
}

func (a *app) deleteOrphans(ctx context.Context, s *session.Session, choice storage.Choice, form report.Format) error {
	result, err := a.showRun(s, form, model.Policy{}, func(emit func(model.Event)) (model.Result, error) { return s.DeleteOrphans(ctx, choice, emit) })
	if err == nil && result.Journal == "" {
		a.note("No orphan is older than %s, so nothing was deleted.", model.Duration(choice.Comparison.MinAge))
	}
	return err
}
