package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/schedule"
)

func (a *app) scheduleCommand() *cobra.Command {
	var f flags.Schedule
	cmd := &cobra.Command{
		Use:   "schedule --policy FILE --image IMAGE",
		Short: "Print the manifests of a nightly run",
		Long: `Print every manifest of a nightly run: the state namespace, the policy, the
CronJob, and the smallest role that its flags need on this cluster.

The command itself changes nothing, even with --confirm, which is for the job.
Run it again after editing the policy, or installing an operator.`,
		Example: `  prune-review schedule --policy policy.yaml --image IMAGE | oc apply -f -
  prune-review schedule --policy policy.yaml --image IMAGE --trash 7d --protect --confirm | oc apply -f -`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.schedule(cmd.Context(), &f) },
	}
	f.Register(cmd)
	return cmd
}

func (a *app) schedule(ctx context.Context, f *flags.Schedule) error {
	options, err := f.Options()
	if err != nil {
		return err
	}
	client, err := f.Connection.Connect()
	if err != nil {
		return err
	}
	manifests, err := schedule.Make(ctx, client, options)
	if err != nil {
		return err
	}
	a.warn(manifests.Warnings...)
	printed := manifests.Documents()
	if f.Output == report.JSON {
		if printed, err = manifests.JSON(); err != nil {
			return err
		}
	}
	_, err = io.WriteString(a.out, printed)
	return err
}
