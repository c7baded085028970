package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/prune"
)

func (a *app) suggestCommand() *cobra.Command {
	var f flags.Review
	var save string
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Find the mildest rules that free more, and save them as a policy",
		Long: `Find the mildest rules that free more, and save them as a policy.

It lists the ways, least risky first, each with the bytes that it adds to those
above it: families of tags that a machine names, then fewer revisions of each tag.
Releases, unused streams and idle workloads are only advice, and are never picked.
It exits 2 if the goal is out of reach.

On a terminal it opens the screen at Free more. With -o or --save it runs headless,
and deletes nothing.`,
		Example: `  prune-review suggest
  prune-review suggest --goal 200Gi --save policy.yaml
  prune-review suggest --goal 80% --capacity 2Ti -o json`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.suggest(cmd.Context(), &f, save) },
	}
	help.Section(cmd, "What to do", func(set *pflag.FlagSet) {
		f.Run.Target.Register(set, "pick the mildest rules for")
		flags.OneValue(set, &save, "save", "add the picked rules to this policy `file`; with no goal, one for each family of tags")
		flags.Output(set, &f.Run.Output, "print the ways, with no screen")
	})
	f.RegisterForReading(cmd)
	return cmd
}

func (a *app) suggest(ctx context.Context, f *flags.Review, save string) error {
	if a.terminal && f.Run.Output == "" && save == "" {
		f.Run.FreeMoreFirst = true
		return a.review(ctx, &f.Run, f.Options)
	}
	if f.Source.Inputs.Policy == "" && save != "" && folders.Exists(save) {
		f.Source.Inputs.Policy = save // its own rules and pins come first
	}
	s, review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	target, err := f.Run.Target.WithCapacity(func() int64 { return s.Capacity(ctx) })
	if err != nil {
		return err
	}
	a.warn(review.Warnings()...)
	if unread := len(review.Snapshot().Unread()); unread > 0 {
		a.warn(text.Count(unread, "kind") + " could not be read, so less may be freed than is shown")
	}
	plan := review.Summary()
	outlook := suggest.Outlook{Stored: plan.StoredBytes, Planned: plan.FreedBytes, Goal: target.ToFree(plan.StoredBytes), Capacity: target.Capacity}
	proposal := suggest.Propose(review, suggest.Options{
		Goal: outlook.Goal, FixedRevisions: s.FixedRevisions(), EveryFamily: save != "" && target.Goal == suggest.Goal{},
	})
	outlook.Picked = suggest.Total(proposal.Ways)
	if err := report.WriteSuggestions(a.out, proposal, outlook, cmp.Or(f.Run.Output, report.Table)); err != nil {
		return err
	}
	if err := a.saveWays(s, review, proposal.Ways, save); err != nil {
		return err
	}
	if outlook.Short() > 0 {
		a.note("The goal is out of reach: safe rules free %s at most.", text.Size(outlook.Freed()))
		if review.Snapshot().Registry == nil {
			a.note("The rest may be in blobs that no image records. Look for them with `prune-review storage`.")
		}
		return errFindings
	}
	return nil
}

func (a *app) saveWays(s *session.Session, review *prune.Review, ways []suggest.Way, path string) error {
	picked := slices.ContainsFunc(ways, func(way suggest.Way) bool { return way.Picked })
	if path == "" {
		if picked {
			a.note("To keep the picked rules, add --save policy.yaml.")
		}
		return nil
	}
	rules := suggest.PickedRules(ways)
	if err := s.SavePolicy(path, suggest.Apply(review.Policy(), ways), rules); err != nil {
		return err
	}
	a.note("Saved %s, with %s. Nothing was deleted.\nReview it with `prune-review images --policy=%s`, and any other flags that you gave here.",
		path, text.Count(len(rules), "new rule"), text.ShellWord(path))
	return nil
}
