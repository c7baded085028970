package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/objectname"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (a *app) explainCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "explain REF",
		Short: "Say why a revision is kept or deleted",
		Long: `Say why a revision is kept or deleted.

REF is namespace/stream:tag, namespace/stream@digest, a pull spec or a digest.
A digest may be cut short. A tag stands for all its revisions. Of one that
is gone, it says when, who and by which rule, and exits 1.

REF may also be a workload, as kind/name, with -n for its namespace. That lists
what it holds, and how to release it. A stream of the same name wins.`,
		Example: `  prune-review explain shop/api:latest
  prune-review explain 9f2c41d07ab3 --keep-tag-revisions 1
  prune-review explain deployment/api -n shop`,
		Args: oneArgument("namespace/stream:tag, namespace/stream@digest or a digest"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.explain(cmd.Context(), &f, args[0]) },
	}
	f.RegisterForReading(cmd)
	return cmd
}

func (a *app) explain(ctx context.Context, f *flags.Review, ref string) error {
	targets, notATarget := f.ParseTargets(ref)
	object, isObject := objectname.Parse(ref)
	namespace := ""
	if isObject {
		namespace = f.Policy.TakeNamespace()
	} else if notATarget != nil {
		return notATarget
	}
	s, review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	if isObject {
		if workloads := object.Workloads(review, namespace); len(workloads) > 0 {
			return a.explainWorkloads(review, workloads)
		}
	}
	if notATarget != nil {
		return fmt.Errorf("no workload %s holds an image of this registry", ref)
	}
	if policy := review.Policy(); namespace != "" { // ref is a stream after all
		policy.Namespace = namespace
		review = review.WithPolicy(policy)
	}
	entries := review.FindRepository(targets)
	if len(entries) == 0 {
		return a.explainGone(ctx, s, targets[0], ref)
	}
	a.warn(review.WarningsAbout(entries)...)
	var explanations []model.Explanation
	for _, e := range entries {
		explanations = append(explanations, review.ExplainBriefly(e))
	}
	return report.WriteExplanations(a.out, explanations, review.Snapshot().Taken)
}

func (a *app) explainWorkloads(review *prune.Review, workloads []prune.Workload) error {
	var entries []prune.Entry
	for _, workload := range workloads {
		for _, held := range workload.Holds {
			entries = append(entries, held.Entry)
		}
	}
	a.warn(review.WarningsAbout(entries)...)
	return report.WriteWorkloads(a.out, review, workloads, a.invocation.Adapt)
}

// explainGone prints what the history knows of a target that the review lacks.
// It always returns an error, since the target cannot be pulled.
func (a *app) explainGone(ctx context.Context, s *session.Session, target model.Target, ref string) error {
	found, warnings := s.History().Find(ctx, history.Query{Target: target}, 1)
	a.warn(warnings...)
	if len(found) == 0 {
		return fmt.Errorf("no revision or image matches %s, and no known run removed one\nlist them with `%s images -o table`", ref, a.name)
	}
	if err := report.WriteGone(a.out, found, time.Now()); err != nil {
		return err
	}
	run := found[0].Run
	return fmt.Errorf("no revision or image matches %s any more\nlist all that its run removed with `prune-review history %s`", ref, run.ID)
}
