package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
)

func (a *app) auditCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show what the cluster's ImagePruner is about to break",
		Long: `Show what the cluster's ImagePruner is about to break, what is broken
already, and that pruner's health. It exits 2 if there are findings:

  at-risk  needed, yet the scheduled pruner will delete it at its next run
  broken   a workload names a tag or a digest that its stream does not serve,
           or a multi-arch image has lost a platform
  invalid  a reference that does not parse`,
		Example: "  prune-review audit\n  prune-review audit -o json",
		Args:    noArguments,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.audit(cmd.Context(), &f) },
	}
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) { flags.Output(set, &f.Run.Output, "print the report") })
	f.Source.Register(cmd, true)
	f.Connection.Register(cmd)
	return cmd
}

func (a *app) audit(ctx context.Context, f *flags.Review) error {
	s, review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	findings, incomplete := s.Audit(review)
	if err := a.printReport(findings, f.Run.Output); err != nil {
		return err
	}
	if incomplete != nil || len(findings.Findings) == 0 {
		return incomplete
	}
	return errFindings
}
