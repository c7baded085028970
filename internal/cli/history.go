package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/history/store"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
)

func (a *app) historyCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "history [RUN]",
		Short: "List past runs, or what one of them removed and why",
		Long: `List past runs, or what one of them removed and why.

It reads this machine's journals, and the records that runs anywhere leave in
the state namespace. RUN is an ID, the start of one, or "last". On a terminal,
with no RUN and no -o, it opens the History tab of the review.`,
		Example: `  prune-review history -o table
  prune-review history last
  prune-review history 20261225-0300 -o csv > removed.csv`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return oneArgument(`the ID of a run, or "last"`)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.history(cmd.Context(), &f, args) },
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) {
		flags.Output(set, &f.Run.Output, "print the list")
		set.StringVar(&f.Run.Journal, "journal", "", "read this `file` too, beside the journals in your state folder")
		flags.StateNamespace(set, &f.Source.StateNamespace)
	})
	f.Registry.RegisterAddress(cmd)
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) history(ctx context.Context, f *flags.Review, args []string) error {
	// A registry's runs are only in this machine's journals, and its screen must not delete with no cluster read.
	anyRegistry := f.Registry.Inputs.Address != ""
	f.Registry.Inputs.NoCluster = anyRegistry
	s, err := a.open(f.Options)
	if err != nil {
		return err
	}
	if f.Run.Journal != "" {
		cluster, err := journal.ClusterOf(f.Run.Journal)
		if err = cmp.Or(err, session.RequireCluster(f.Run.Journal, cluster, s.Cluster())); err != nil {
			return err
		}
	}
	if a.terminal && !anyRegistry && len(args) == 0 && f.Run.Output == "" {
		screen := a.screenOf(ctx, s, &f.Run)
		screen.History = historyTab{app: a, session: s, opensFirst: true}
		return a.showImages(ctx, s, screen)
	}
	past, form := s.History(), cmp.Or(f.Run.Output, report.Table)
	listing := past.List(ctx)
	a.warn(listing.Warnings...)
	if len(args) == 0 {
		if len(listing.Runs) == 0 {
			a.note("No run on %s is known. A confirmed run records itself on its machine, and in the state namespace if there is one.", past.Cluster.Server)
		}
		return report.WriteHistory(a.out, listing, time.Now(), form)
	}
	run, err := store.Pick(listing.Runs, args[0])
	if err != nil {
		return err
	}
	detail := past.Detail(ctx, run, history.Query{})
	a.warn(detail.Warnings...)
	return report.WritePastRun(a.out, detail, time.Now(), form)
}
