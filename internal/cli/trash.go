package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/apply"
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

func (a *app) openTrashTab(ctx context.Context, f *flags.Review) error {
	s, err := a.open(f.Options)
	if err != nil {
		return err
	}
	images := a.screenOf(ctx, s, &f.Run)
	if s.HasTrash() {
		images.Trash = trashTab{app: a, session: s, opensFirst: true}
	}
	return a.showImages(ctx, s, images)
}

func (a *app) printTrash(review *prune.Review, items []model.Trashed, form report.Format) error {
	snapshot := review.Snapshot()
	a.warn(snapshot.Warnings...)
	return report.WriteTrash(a.out, items, snapshot.Warnings, snapshot.Taken, cmp.Or(form, report.Table))
}

func (a *app) trashRestoreCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "restore REF...",
		Short: "Put revisions from the trash back in their streams",
		Long: `Put revisions from the trash back in their streams.

They return in their old order, with their spec entries. A newer push stays in
front, and a stream that was deleted and made again gets nothing.

` + refHelp,
		Example: `  prune-review trash restore shop/api:v2
  prune-review trash restore '*/*' --confirm`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.restoreTrash(cmd.Context(), &f, args) },
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) {
		set.BoolVar(&f.Run.Confirm, "confirm", false, "write; without it, only list what would come back")
		flags.Output(set, &f.Run.Output, "print what comes back")
		flags.StateNamespace(set, &f.Source.StateNamespace)
	})
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) restoreTrash(ctx context.Context, f *flags.Review, args []string) error {
	if len(args) == 0 {
		return errors.New("name what to restore: a stream, a tag, a pattern or a digest, or '*/*' for everything\nlist it with `prune-review trash`")
	}
	refs, err := trash.ParseRefs(args)
	if err != nil {
		return err
	}
	s, err := a.open(f.Options)
	if err != nil {
		return err
	}
	if !f.Run.Confirm {
		a.noteDryRun("restore revisions")
	}
	var restored []model.Trashed
	_, err = s.RestoreTrash(ctx, apply.TrashRestoration{Select: refs.Select, Confirm: f.Run.Confirm, Restored: func(item model.Trashed) {
		restored = append(restored, item)
		if f.Run.Output == "" {
			a.say("Restoring %s@%s", item.OldName(), item.Digest)
		}
	}}, func(event model.Event) {
		if event.Kind == model.Warned {
			a.printWarning(event)
		}
	})
	if len(restored) == 0 {
		return err
	}
	if f.Run.Output != "" {
		err = errors.Join(err, report.WriteTrash(a.out, restored, nil, time.Now(), f.Run.Output))
	}
	if f.Run.Confirm {
		a.note("Restored %s. The same rules will remove them again: pin what must stay.", text.Count(len(restored), "revision"))
	}
	return err
}

func (a *app) trashEmptyCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "empty [REF...]",
		Short: "Delete what is in the trash now, except what is needed",
		Long: `Delete what is in the trash now, except what is needed.

A revision that a workload, a mention or a pin names is put back instead, so give
it the --policy and --in-use of your other runs. It deletes nothing outside the trash.

` + refHelp,
		Example: `  prune-review trash empty
  prune-review trash empty 'ci-builds/*' --policy policy.yaml --confirm`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.emptyTrash(cmd.Context(), &f, args) },
	}
	f.Run.RegisterForEmptying(cmd)
	f.Source.Register(cmd, false)
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) emptyTrash(ctx context.Context, f *flags.Review, args []string) error {
	refs, err := trash.ParseRefs(args)
	if err != nil {
		return err
	}
	s, err := a.open(f.Options)
	if err != nil {
		return err
	}
	line := a.newMeter()
	review, selected, err := s.LoadToEmpty(ctx, refs, line.Loading())
	line.Clear()
	if err != nil {
		return err
	}
	if err := a.printTrash(review, selected, f.Run.Output); err != nil {
		return err
	}
	switch plan := review.Summary(); {
	case len(selected) == 0:
		a.note("The trash is empty.")
		return nil
	case !f.Run.Confirm:
		a.noteDryRun(fmt.Sprintf("delete %s and free %s, which cannot be undone", text.Count(plan.DeleteImages, "image"), text.Size(plan.FreedBytes)))
		a.printPreflight(s.Preflight(ctx, review))
		return errors.Join(s.Obstacles(review)...)
	}
	_, err = a.deleteHeadless(ctx, s, &f.Run, review)
	return err
}
