package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/model"
)

func (a *app) explainCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "explain REF",
		Short: "Say why a revision stays or goes",
		Long: `Say why a revision stays or goes.

REF is namespace/stream:tag, namespace/stream@digest, a pull spec or a digest.
A digest may be cut short. A tag stands for all its revisions.`,
		Example: `  prune-review explain shop/api:latest
  prune-review explain 9f2c41d07ab3 --keep-tag-revisions 1`,
		Args: oneArgument("namespace/stream:tag, namespace/stream@digest or a digest"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.explain(cmd.Context(), &f, args[0]) },
	}
	f.Policy.Register(cmd, true)
	f.Source.Register(cmd, true)
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) explain(ctx context.Context, f *flags.Review, ref string) error {
	target, err := model.ParseTarget(ref)
	if err != nil {
		return err
	}
	_, review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	entries := review.Find(target)
	if len(entries) == 0 {
		return fmt.Errorf("no revision or image matches %s\nlist them with `%s images -o table`", ref, a.name)
	}
	a.warn(review.Warnings()...)
	var explanations []model.Explanation
	for _, e := range entries {
		explanations = append(explanations, review.Explain(e))
	}
	return report.WriteExplanations(a.out, explanations, review.Snapshot().Taken)
}
