package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/model"
)

const prunersResource = "imagepruners.imageregistry.operator.openshift.io"

func (a *app) auditCommand() *cobra.Command {
	f := imagesFlags{policy: defaultPolicyFlags()}
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show what the cluster's scheduled pruner is about to break",
		Long: `Show what the cluster's scheduled pruner is about to break, what is broken
already, and that pruner's health. It exits 2 if there are findings:

  at-risk  needed, yet the scheduled pruner will delete it at its next run
  broken   a workload names a tag or a digest that its stream does not serve,
           or a multi-arch image has lost a platform
  invalid  a reference that does not parse`,
		Example: "  prune-review audit\n  prune-review audit -o json",
		Args:    noArguments,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.audit(cmd.Context(), f) },
	}
	section(cmd, defaultSection, func(flags *pflag.FlagSet) { outputFlag(flags, &f.run.output, "print the report") })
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
	if err := a.printReport(report, f.run.output); err != nil {
		return err
	}
	err = requireComplete(review.Snapshot())
	// The stock role, which is all that --scan=workloads asks for, cannot read the pruner.
	if !f.source.scan.WorkloadsOnly {
		err = errors.Join(err, requirePruner(review.Snapshot()))
	}
	if err != nil || len(report.Findings) == 0 {
		return err
	}
	return errFindings
}

// requirePruner keeps an audit that could not look from passing for a clean one.
func requirePruner(snapshot *model.Snapshot) error {
	for _, kind := range snapshot.Kinds {
		if kind.Resource == prunersResource && kind.Problem != "" {
			return fmt.Errorf("cannot tell what is at risk: listing %s %s\n"+
				"grant the role that `prune-review rbac` prints, or check only the references with --skip-kind=%[1]s", kind.Resource, kind.Problem)
		}
	}
	return nil
}
