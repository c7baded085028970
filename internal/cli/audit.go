package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/format"
)

func (a *app) auditCommand() *cobra.Command {
	var f imagesFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show what the cluster's scheduled pruner is about to break",
		Long: `Show what the cluster's scheduled pruner is about to break, what is broken
already, and that pruner's health. It exits 2 if there are findings:

  at-risk  needed, yet the scheduled pruner will delete it at its next run
  broken   a workload names a tag or a digest that its stream does not serve
  invalid  a reference that does not parse`,
		Example: "  prune-review audit\n  prune-review audit -o json",
		Args:    noArguments,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.audit(cmd.Context(), f) },
	}
	section(cmd, defaultSection, func(flags *pflag.FlagSet) { outputFlag(flags, &f.run.output, "print the report") })
	f.policy.register(&cobra.Command{}, false)
	f.source.register(cmd, true)
	f.source.connection.register(cmd)
	return cmd
}

func (a *app) audit(ctx context.Context, f imagesFlags) error {
	review, err := a.loadOnly(ctx, f)
	if err != nil {
		return err
	}
	report := review.Audit()
	if report.Pruner == nil {
		report.Warnings = append(report.Warnings, "there is no ImagePruner, or it could not be read, so nothing counts as at risk")
	}
	a.warn(report.Warnings...)
	if err := format.WriteReport(a.out, report, cmp.Or(f.run.output, format.Table)); err != nil {
		return err
	}
	if err := requireComplete(review.Snapshot()); err != nil || len(report.Findings) == 0 {
		return err
	}
	return errFindings
}
