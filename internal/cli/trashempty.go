package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/internal/trash"
	"github.com/prune-review/prune-review/model"
)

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
		a.note("Dry run enabled - no modifications will be made. Add --confirm to delete %s and free %s, which cannot be undone",
			text.Count(plan.DeleteImages, "image"), text.Size(plan.FreedBytes))
		a.printPreflight(s.Preflight(ctx, review))
		return errors.Join(s.Obstacles(review)...)
	}
	_, err = a.showRun(s, f.Run.Output, review.Policy(), func(emit func(model.Event)) (model.Result, error) { return s.Run(ctx, review, emit) })
	return err
}
