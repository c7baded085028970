package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const refHelp = `A REF is a stream, a tag, a pattern or a digest: shop/api, shop/api:v2,
'shop/*:pr-*' or 4f2a9c81.`

func (a *app) trashCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "trash",
		Short: "List what waits in the trash, and until when",
		Long: `List what waits in the trash, and until when.

"images --trash AGE" moves what it deletes there. The cluster's ImagePruner
leaves it alone, and any machine can restore it. The first confirmed run after
its time deletes it. On a terminal, with no -o, this opens the Trash tab.`,
		Example: `  prune-review trash -o table
  prune-review trash restore shop/api:v2 --confirm
  prune-review trash empty --confirm`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.listTrash(cmd.Context(), &f) },
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) { flags.Output(set, &f.Run.Output, "print the list") })
	f.Source.Register(cmd, false)
	f.Connection.Register(cmd)
	cmd.AddCommand(a.trashRestoreCommand(), a.trashEmptyCommand())
	return cmd
}

func (a *app) listTrash(ctx context.Context, f *flags.Review) error {
	if a.terminal && !f.Run.Headless() {
		return a.openTrashTab(ctx, f)
	}
	s, review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	if err := s.RequireTrash(); err != nil {
		return err
	}
	items, _ := trash.Refs{}.Select(review.Trash())
	if err := a.printTrash(review, items, f.Run.Output); err != nil {
		return err
	}
	a.note("%s", text.TrashTotal(items, review.Snapshot().Taken))
	return nil
}

func (a *app) printTrash(review *prune.Review, items []model.Trashed, form report.Format) error {
	snapshot := review.Snapshot()
	a.warn(snapshot.Warnings...)
	return report.WriteTrash(a.out, items, snapshot.Warnings, snapshot.Taken, cmp.Or(form, report.Table))
}

// printTrashPlan tells what a plan with a trash does with the bytes that it frees.
func (a *app) printTrashPlan(review *prune.Review) {
	if age := review.Policy().Trash; age > 0 {
		now := review.Work().Counts().Bytes
		a.note("With the trash, %s of that is freed after %s, and %s now.", text.Size(review.Summary().FreedBytes-now), age, text.Size(now))
	}
}

func (a *app) printTrashed(result model.Result) {
	if result.Trashed > 0 {
		a.note("%s To take something back:\n  prune-review trash restore NAMESPACE/STREAM:TAG --confirm", text.Trashed(result))
	}
}
