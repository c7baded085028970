package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (a *app) explainCommand() *cobra.Command {
	var f imagesFlags
	cmd := &cobra.Command{
		Use:   "explain REF",
		Short: "Say why a revision stays or goes",
		Long: `Say why a revision stays or goes.

REF is namespace/stream:tag, namespace/stream@digest, a pull spec or a digest.
A digest may be cut short. A tag stands for all its revisions.`,
		Example: `  prune-review explain shop/api:latest
  prune-review explain 9f2c41d07ab3 --keep-tag-revisions 1`,
		Args: oneArgument("namespace/stream:tag, namespace/stream@digest or a digest"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.explain(cmd.Context(), f, args[0]) },
	}
	f.policy.register(cmd, true)
	f.source.register(cmd, true)
	f.source.connection.register(cmd)
	return cmd
}

// loadOnly loads a review for a command that changes nothing.
func (a *app) loadOnly(ctx context.Context, f imagesFlags) (*prune.Review, error) {
	s, err := a.newSession(f, nil)
	if err != nil {
		return nil, err
	}
	return s.loadShowing(ctx)
}

func (a *app) explain(ctx context.Context, f imagesFlags, ref string) error {
	target, err := model.ParseTarget(ref)
	if err != nil {
		return err
	}
	review, err := a.loadOnly(ctx, f)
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
